"""Train a small policy by REINFORCE with numpy alone, and play it.

    python -m bots.examples.policy train policy.npy [SECONDS]
    python -m bots.examples.policy play policy.npy

An action's logit is its `gain` times one weight, plus one weight from each of a few tables. Each
table looks at the action's cards together with one more thing, such as the count.
"""

import sys
import time
from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from bots.encoding import ACTIONS, LAYOUT, WIDTH, decode, encode
from bots.kit import Bot, Request, run
from referee.cribbage import Move

Array: TypeAlias = NDArray[Any]
FIRST, LAST = np.array([(action[0], action[-1]) for action in ACTIONS]).T
TABLES = 4
ROWS = 2 * 14 * 14 * 14
GAMES = 1024
STEPS = 16  # between updates


def ranks(part: Array, width: int = 13) -> Array:
    """Return the ranks of one-hot cards, from 1 for an ace, with 0 for no card."""
    found: Array = part.reshape(len(part), -1, width)[..., :13] @ np.arange(1, 14, dtype=np.float32)
    return found.astype(np.intp)


def look_up(numbers: Array, mask: Array) -> tuple[Array, Array, Array, Array]:
    """For each legal action, return its game, its number, its gain, and its row in each table."""
    game, action = np.nonzero(mask)
    hand = ranks(numbers[:, LAYOUT["hand"]], 17)
    pile = ranks(numbers[:, LAYOUT["pile"]])[game]
    card = hand[game, FIRST[action]]
    other = hand[game, LAST[action]]
    dealing = numbers[game, LAYOUT["dealer"].start].astype(np.intp)
    count = np.rint(31 * numbers[game, LAYOUT["count"].start]).astype(np.intp)
    alike = (hand[game] == card[:, None]).sum(1)
    playing = numbers[game, LAYOUT["playing"].start] > 0
    beside = (
        np.where(playing, 1 + count, 40 + other),
        playing * (1 + 14 * pile[:, 0] + pile[:, 1]),
        playing * (5 * count + alike),
        playing * (5 * count + (hand[game] > 0).sum(1)),
    )
    rows = [n * ROWS + (2 * each + dealing) * 14 + card for n, each in enumerate(beside)]
    return game, action, 10 * numbers[game, LAYOUT["gain"].start + action], np.stack(rows, 1)


def logits(weights: Array, mask: Array, *looked_up: Array) -> Array:
    game, action, gain, rows = looked_up
    table = np.full(mask.shape, -np.inf)
    table[game, action] = 2 * (gain + weights[rows].sum(1))
    return table


def train(seconds: float, seed: int = 1) -> Array:
    from bots.env import VectorEnv  # playing needs only `bots.encoding`

    env = VectorEnv(GAMES, "greedy", reward="points", episode="deal", seed=seed)
    rng = np.random.default_rng(seed)
    (seen, _) = env.reset()
    weights = np.zeros(TABLES * ROWS)
    squares = np.full(TABLES * ROWS, 1e3)
    critic = np.zeros(WIDTH)  # a linear guess at the points to come, to steady the gradient
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        steps = []
        for _ in range(STEPS):
            numbers = seen["observation"]
            mask = seen["action_mask"]
            game, action, _, rows = looked_up = look_up(numbers, mask)
            table = logits(weights, mask, *looked_up)
            chosen = (table + rng.gumbel(size=table.shape)).argmax(1)
            odds = np.exp(table[game, action])
            slope = (action == chosen[game]) - odds / np.bincount(game, odds)[game]
            seen, reward, ended, _, _ = env.step(chosen)
            steps.append((numbers, game, rows, slope, reward, ended))

        gradient = np.zeros_like(weights)
        future = seen["observation"] @ critic
        for number, (numbers, game, rows, slope, reward, ended) in reversed(list(enumerate(steps))):
            future = reward + future * ~ended
            counts = ~steps[number - 1][-1] if number else False  # the step after an end is a reset
            advantage = (future - numbers @ critic) * counts
            pull = np.repeat(slope * advantage[game], TABLES)
            gradient += np.bincount(rows.ravel(), pull, len(weights))
            critic += 0.1 * advantage @ numbers / GAMES
        squares += gradient**2
        weights += 0.2 * gradient / np.sqrt(squares)  # AdaGrad
    return weights


class Policy(Bot):
    players = (2,)

    def __init__(self, weights: Array) -> None:
        self.weights = weights

    def batch(self, requests: Sequence[Request]) -> list[Move]:
        views = [request.view for request in requests]
        seen = [encode(view) for view in views]
        numbers, mask = (np.stack([each[key] for each in seen]) for key in seen[0])
        best = logits(self.weights, mask, *look_up(numbers, mask)).argmax(1)
        return [decode(view, action) for view, action in zip(views, best, strict=True)]


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["train", file, *more]:
            np.save(file, train(float(more[0]) if more else 240))
        case ["play", file]:
            run(Policy(np.load(file)))
        case _:
            sys.exit(__doc__)
