"""Training the concept policy and calibrating its perception."""
