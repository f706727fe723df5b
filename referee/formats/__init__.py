"""The protocol's lines, faults and log records."""
