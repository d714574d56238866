"""Simulated robots that a navigator node can be run against."""
