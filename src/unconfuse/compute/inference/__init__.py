"""How figures vary. Every interval comes from intervals.py, and every test from differences.py."""
