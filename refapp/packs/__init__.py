"""Pack files, turned into a checked and immutable model."""
