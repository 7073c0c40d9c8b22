"""Results arranged for templates, which then need no arithmetic."""
