"""What to play and what it means. The `arena` command is public; these modules may change."""
