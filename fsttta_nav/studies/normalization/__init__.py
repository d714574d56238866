"""FIND's study: normalisation methods on streams of corrupted images."""
