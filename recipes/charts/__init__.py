"""Fit the confidence of the chart reader on generated charts."""
