"""python tests/benchmarks/maskable_ppo.py: a library's learner on `Cribbage-v0`, with no wrapper.

It needs `pip install sb3-contrib`, which brings torch.
"""

import time
from math import sqrt

import gymnasium
from harness import show
from sb3_contrib import MaskablePPO

import bots.env  # noqa: F401

STEPS, GAMES = 30_000, 500


def wins(model):
    game, won = gymnasium.make("Cribbage-v0", opponent="random"), 0
    for seed in range(GAMES):
        (seen, _), ended = game.reset(seed=10**6 + seed), False
        while not ended:
            action, _ = model.predict(seen, action_masks=seen["action_mask"], deterministic=True)
            seen, reward, ended, _, _ = game.step(action)
        won += reward > 0
    error = 1.96 * sqrt(won * (GAMES - won) / GAMES) / GAMES
    return f"wins {won / GAMES:.1%} ± {100 * error:.1f} of {GAMES} games against random"


training = gymnasium.make("Cribbage-v0", opponent="random", reward="points", episode="deal")
model = MaskablePPO("MultiInputPolicy", training, seed=1, device="cpu")
show("untrained", wins(model))
began = time.perf_counter()
model.learn(STEPS)
show(f"after {STEPS:,} steps, in {time.perf_counter() - began:.0f} s", wins(model))
