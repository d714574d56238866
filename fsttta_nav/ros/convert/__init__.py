"""Turning messages into the package's records, and back."""
