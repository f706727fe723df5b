"""The formats. Each says which matches to play next, and does no I/O."""
