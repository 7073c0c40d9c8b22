"""What one experiment's scores show."""
