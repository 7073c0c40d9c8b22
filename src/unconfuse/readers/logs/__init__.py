"""The logs of tools that evaluate language models, as an ordinary table."""
