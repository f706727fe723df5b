"""Run a league or a contest, and work out the figures for its site."""
