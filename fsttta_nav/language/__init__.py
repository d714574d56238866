"""Text to a typed plan, or a refusal. Nothing here knows of robots."""
