"""YAML with line numbers, to validated settings."""
