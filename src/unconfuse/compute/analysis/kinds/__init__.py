"""The figures that only some kinds of task have."""
