"""Prediction files, to counts and scores."""
