"""Read a page that is only pixels: straighten it, find its ink and its rules, and read its words by OCR."""
