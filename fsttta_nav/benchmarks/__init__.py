"""Episode readers, metrics, the evaluation loop and its output files."""
