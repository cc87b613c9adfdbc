"""Printed text as values and as comparable words: amounts, dates, stems and search."""
