"""Fetching the public data, and saying what a data folder holds."""
