"""Where a model fails, since when, and on which rows."""
