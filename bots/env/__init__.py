"""Environments for reinforcement learning: `env` for PettingZoo, and `VectorEnv` for Gymnasium."""

try:
    import gymnasium  # noqa: F401
    import pettingzoo  # noqa: F401
except ImportError as error:
    raise ImportError(
        'bots.env needs the extra `rl`. In the checkout, run `pip install ".[rl]"`; that is,'
        " install cribbage-arena[rl]"
    ) from error

from bots.encoding import ACTIONS, LAYOUT, WIDTH, decode, encode
from bots.env.turns import env
from bots.env.vector import VectorEnv

__all__ = ["ACTIONS", "LAYOUT", "WIDTH", "VectorEnv", "decode", "encode", "env"]
