"""python tests/benchmarks/rollouts.py [PART...]: the parts are listed at the end of this file."""

import os
import random
import time
from collections import defaultdict
from functools import partial
from multiprocessing import Pool
from statistics import mean, stdev

os.environ["OPENBLAS_NUM_THREADS"] = "1"

from harness import choose_parts, show

from bots.champion import evaluate
from bots.champion.rollouts import roll_out
from referee.cribbage.rules import Rules
from referee.cribbage.view import Phase
from referee.fast import FastGame

DECISIONS = int(os.environ.get("ARENA_DECISIONS", 500))  # of each kind, for `give_away`


def choices_in_self_play(players, games):
    """Each view in which champion could throw or play more than one rank, with its judgement."""
    for number in range(games):
        game = FastGame(Rules(players), f"roll-outs {number}")
        while game.winner is None:
            view = game.view(game.turn)
            (chances,) = evaluate([view])
            if view.phase is Phase.THROW or len({card[0] for card in view.legal}) > 1:
                yield view, chances
            game.apply(next(iter(chances)))


def different_moves(view, chances):
    """The moves, best first, without a second card of one rank."""
    by_rank = {}
    for move in chances:
        by_rank.setdefault(move if view.phase is Phase.THROW else move[0][0], move)
    return list(by_rank.values())


def speed():
    for players in (2, 3, 4):
        times = defaultdict(list)
        for view, chances in choices_in_self_play(players, 8):
            began = time.process_time()
            roll_out(view, different_moves(view, chances)[:2], worlds=200)
            times[len(view.hand)].append(1000 * (time.process_time() - began))
        throws = times.pop(max(times))
        cards = mean(each for some in times.values() for each in some)
        by_held = ", ".join(f"{mean(times[held]):.0f}" for held in (4, 3, 2))
        text = f"{cards:.0f} ms ({by_held} with 4, 3, 2 held); two throws {mean(throws):.0f} ms"
        show(f"{players} players, two cards in 200 worlds", text)


def gain_by_roll_outs(choice):
    """What a choice by roll-outs gains on champion's: at least, and at most.

    The least is that of a move which is chosen in half of the worlds and valued in the other half.
    The most is that of a move which is chosen and valued in the same worlds.
    """
    view, chances = choice
    own, *others = different_moves(view, chances)
    others = [move for move in others if chances[move] > chances[own] - 0.04]
    for stage, worlds in enumerate((150, 600, 4000)):
        if not others:
            return 0, 0
        found = roll_out(view, [own, *others], worlds, seed=stage).chances
        gains = found - found[0]
        hopes = gains.mean(1) + 2 * gains.std(1) / worlds**0.5
        others = [move for move, hope in zip(others, hopes[1:], strict=True) if hope > 0]
    first, second = gains[:, ::2].mean(1), gains[:, 1::2].mean(1)
    return (second[first.argmax()] + first[second.argmax()]) / 2, gains.mean(1).max()


def give_away(players):
    games = 300
    choices = list(choices_in_self_play(players, games))
    for phase, what in (Phase.THROW, "throws"), (Phase.PLAY, "cards"):
        some = [choice for choice in choices if choice[0].phase is phase]
        to_points = 100 * len(some) / games / Rules(players).sides
        with Pool() as pool:
            found = pool.map(gain_by_roll_outs, random.Random(1).sample(some, DECISIONS), 8)
        least, most = zip(*found, strict=True)
        error = 1.96 * to_points * stdev(least) / len(least) ** 0.5
        text = f"{to_points * mean(least):.2f} ±{error:.2f} to {to_points * mean(most):.2f} points"
        show(f"{players} players: a side's {what}, a game", text)


if __name__ == "__main__":
    parts = {f"give_away_{players}": partial(give_away, players) for players in (2, 3, 4)}
    choose_parts({"speed": speed} | parts, ["speed"])
