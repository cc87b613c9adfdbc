"""Bounded loading, safe writing and the cache."""
