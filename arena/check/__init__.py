"""Check a bot step by step, and find the cause of a failure."""
