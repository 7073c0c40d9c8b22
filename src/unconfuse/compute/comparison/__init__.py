"""One experiment's figures against another's."""
