"""Loading rows, lining them up, and sorting them into slices."""
