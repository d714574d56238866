"""Showing a run in a mesh to a person: in words, and as an animation."""
