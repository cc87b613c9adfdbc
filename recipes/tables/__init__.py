"""Retrain the engine from questions and answers. Only this package needs torch."""
