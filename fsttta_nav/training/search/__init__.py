"""Making the bundles of the two search policies."""
