"""Furnished houses, generated from a seed."""
