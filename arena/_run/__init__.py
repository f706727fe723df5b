"""Playing a run: its folder, its schedule and its workers."""
