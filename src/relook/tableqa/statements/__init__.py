"""Questions on statements: tables in which an entry is named by its line item, its section and its period."""
