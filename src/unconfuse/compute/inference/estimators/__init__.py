"""The shapes that metrics take. Each gives a value and pulls, and knows nothing of the design."""
