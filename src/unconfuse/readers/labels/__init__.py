"""From the distinct labels of a column to classes."""
