"""Tell a game in a player's words."""
