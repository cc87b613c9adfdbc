"""Read a PDF page from its text and its paths. PDFium is not thread-safe, so this runs only in a worker."""
