"""What to play and what it means. The command and `arena.api` are public; the rest may change."""
