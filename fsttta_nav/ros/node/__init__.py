"""The navigator node: its lifecycle, its servers and what it publishes."""
