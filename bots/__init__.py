"""This package holds the bots and the means to write them. `docs/kit.md` lists what is public."""
