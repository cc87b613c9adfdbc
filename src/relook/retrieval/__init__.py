"""Find the elements, in all the files given, that a question is about."""
