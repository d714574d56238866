"""The shipped policy, which sees each direction as a set of concepts."""
