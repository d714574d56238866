"""The metrics, and the leaderboards' submission formats."""
