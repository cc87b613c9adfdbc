"""Word, Excel and PowerPoint files: their own structure gives blocks, which are typeset as pages."""
