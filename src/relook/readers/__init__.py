"""Pixels to `Layout`: rows, columns, bars and panels, with their text."""
