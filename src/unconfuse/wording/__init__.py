"""Codes and facts to sentences, and numbers as text."""
