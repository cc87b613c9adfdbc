"""Check a model's answer against the document: find what it cites, and compute again."""
