"""Learning environments: `env` for PettingZoo, and `VectorEnv` for Gymnasium.

Importing this registers `Cribbage-v0` with Gymnasium.
"""

try:
    import gymnasium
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

gymnasium.register(
    "Cribbage-v0", "bots.env.single:SingleEnv", vector_entry_point="bots.env:VectorEnv"
)
