"""Training the network that understands instructions, on text from a grammar."""
