"""Formats: each says which matches to play next, and does no input or output."""
