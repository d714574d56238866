"""The studies that researchers run: of methods, of normalisation and of speed."""
