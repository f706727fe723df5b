"""Rebuilds `model.npz` from self-play: `python -m bots.champion._training`."""
