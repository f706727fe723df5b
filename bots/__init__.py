"""Bots and the means to write them. Public: `bots.kit`, `bots.practice` and `bots.champion`."""
