"""Sentences that several templates share, made from finished results."""
