"""Drawing figures and games, in the terminal and in the browser."""
