"""The methods that FSTTA is compared with. docs/methods.md says how each was carried over."""
