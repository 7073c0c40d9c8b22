"""The words for changes, decisions, gates and the report as a whole."""
