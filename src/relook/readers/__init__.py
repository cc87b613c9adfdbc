"""Turn files into pages of elements: text, fields, tables, charts and pictures."""
