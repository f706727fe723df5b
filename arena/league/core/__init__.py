"""A league as plain data that takes events, with no I/O and no clock."""
