"""Questions on statements: tables in which a figure is named by its line item, its section and its period."""
