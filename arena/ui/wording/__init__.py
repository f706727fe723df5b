"""Figures and sentences, as the terminal and the pages both show them."""
