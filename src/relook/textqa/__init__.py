"""Answers from prose: a span of a sentence, and the figures that sentences state."""
