"""The words that only some kinds of task need."""
