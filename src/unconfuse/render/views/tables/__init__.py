"""The rows and cells of tables that several documents share."""
