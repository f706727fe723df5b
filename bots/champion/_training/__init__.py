"""Rebuild `model.npz` from self-play: run `python -m bots.champion._training`."""
