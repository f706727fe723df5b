"""Figures, computed from logs. Nothing here prints."""
