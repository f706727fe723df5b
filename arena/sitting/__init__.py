"""A person's games, with their folder, coach, drills and progress."""
