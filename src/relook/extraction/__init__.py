"""The same columns from many files: a record for each, with the place of every value."""
