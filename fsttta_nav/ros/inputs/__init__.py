"""Receiving sensor messages, and choosing those that a decision is made on."""
