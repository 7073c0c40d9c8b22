"""One experiment's figures."""
