"""The fsttta-nav command."""
