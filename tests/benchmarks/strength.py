"""python tests/benchmarks/strength.py [house] [champion] [crowds] [parts] [honesty] [cost]"""

import os
import subprocess
import sys
import time
from statistics import mean

from harness import HERE, choose_parts, run, show

from bots.champion import evaluate
from referee.cribbage import Game
from referee.match import points_by_seat

SEED = "held out"  # nothing is tuned on these cards


def versus(bot, others, games, what=None, **keys):
    name = bot if isinstance(bot, str) else bot["name"]
    timed, _ = run([bot, *others], games, seed=SEED, **keys)
    row = next(row for row in timed.figures["standings"] if row["bot"] == name)
    low, high = row["win_rate_ci"]
    text = f"{row['win_rate']:.1%} ±{50 * (high - low):.1f} of {row['games']:,}"
    show(what or f"{name} against {others[0]}", text)


def house():
    versus("greedy", ["random"], 10_000)
    versus("expert", ["greedy"], 10_000)


def champion():
    for other in ("greedy", "expert"):
        versus("champion", [other], 20_000)


def crowds():
    twin = {"name": "twin", "run": "expert"}
    versus("champion", ["expert", twin], 6000, "against two experts", rules={"players": 3})
    versus("champion", ["expert"], 6000, "against partnered experts", rules={"players": 4})


def parts():
    for used in (["throws"], ["throws", "plays"]):
        bot = {"name": "champion", "run": ["{python}", str(HERE / "hybrid.py"), *used]}
        versus(bot, ["expert"], 8000, f"its {' and '.join(used)}, blind to the board")


def honesty():
    said, totals, dealers = [], [], []
    for first in range(1, 4001, 500):
        played = [Game(seed=f"{SEED} {number}") for number in range(first, first + 500)]
        while going := [game for game in played if game.winner is None]:
            chances = evaluate([game.view(game.turn) for game in going])
            for game, found in zip(going, chances, strict=True):
                move, chance = next(iter(found.items()))
                said += [(chance, game.turn, game)] * (len(found) > 1)
                game.apply(move)
        totals += [seat for game in played for seat in points_by_seat(game)]
        dealers += [game.winner == game.past[0].dealer for game in played]
    dealt, play, hand, crib, others, pone_play, pone_hand = map(sum, zip(*totals, strict=True))
    show("pone pegs, shows", f"{pone_play / others:.2f}, {pone_hand / others:.2f}")
    show("dealer pegs, shows, crib", ", ".join(f"{x / dealt:.2f}" for x in (play, hand, crib)))
    show("first dealer wins", f"{mean(dealers):.1%} of {len(dealers):,}")
    for band in range(5):
        calls = [(c, game.winner == seat) for c, seat, game in said if min(c // 0.2, 4) == band]
        stated, won = map(mean, zip(*calls, strict=True))
        show(f"where it says {stated:.1%}", f"it wins {won:.1%}")


def cost():
    def one_core():
        os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])

    timed, _ = run(["champion", "greedy"], 3000, options={"preexec_fn": one_core})
    show("against greedy, everything on one core", f"{timed.rate:.0f} games/s")
    show("the largest process", f"{timed.megabytes:.0f} MB")
    began = time.perf_counter()
    command = [sys.executable, "-m", "bots", "champion"]
    subprocess.run(command, input=b"hello players=2\n", capture_output=True, check=True)
    show("start, greet and exit", f"{time.perf_counter() - began:.2f} s")


if __name__ == "__main__":
    every = {part.__name__: part for part in (house, champion, crowds, parts, honesty, cost)}
    choose_parts(every, every)
