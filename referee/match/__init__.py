"""Play rounds between bots, with no I/O."""
