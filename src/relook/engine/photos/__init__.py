"""The built-in engine in the seek loop, with small local models."""
