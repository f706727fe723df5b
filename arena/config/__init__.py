"""Read configs, entries and arguments into plain data."""
