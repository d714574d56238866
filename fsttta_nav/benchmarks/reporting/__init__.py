"""Writing results, comparing runs, and showing a run to a person."""
