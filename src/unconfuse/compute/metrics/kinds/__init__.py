"""The metrics that only some kinds of task have."""
