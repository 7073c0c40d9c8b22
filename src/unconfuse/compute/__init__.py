"""Counts and scores, to metrics, statistics and findings. Nothing here reads or writes a file."""
