"""Benchmarks without a graph: R2R-CE, generated houses and a user's own scene."""
