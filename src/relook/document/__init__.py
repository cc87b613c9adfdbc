"""A file as pages of typed elements. Everything after reading works on these types."""
