"""What the settings say of the classes: their order, parents, prices and roles."""
