"""Decide what to play and what it means. Only the command and `api` are public."""
