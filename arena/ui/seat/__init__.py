"""A person's seat in the terminal."""
