"""This package holds programs to read, run and copy."""
