"""results.json, to documents."""
