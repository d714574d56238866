"""The policies that search for any target, by how well the views match its text."""
