"""Group a page's phrases into tables, fields and paragraphs, as a small network judges them."""
