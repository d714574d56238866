"""Made-up data and helpers for the tests."""
