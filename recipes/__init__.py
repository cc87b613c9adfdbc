"""How the shipped models were trained. This is not part of the package."""
