"""Documents and results on disk."""
