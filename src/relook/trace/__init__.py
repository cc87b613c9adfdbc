"""The record of a run, shared by every loop and front end."""
