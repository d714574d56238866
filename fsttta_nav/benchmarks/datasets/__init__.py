"""Reading the episodes of the benchmarks that are played on a graph."""
