"""The checks and verdicts of particular kinds of task. Importing a module registers its checks."""
