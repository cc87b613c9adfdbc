"""Hugging Face weights run in this process."""
