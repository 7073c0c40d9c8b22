"""Which column plays which role, and what its numbers mean."""
