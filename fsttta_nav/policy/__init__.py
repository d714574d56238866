"""Navigation networks, their input adapters, the topological map and policy files."""
