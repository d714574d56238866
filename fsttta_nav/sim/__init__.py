"""Worlds that move an agent, and sources of what it sees there."""
