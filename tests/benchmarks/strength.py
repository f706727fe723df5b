"""python tests/benchmarks/strength.py [PART...], where the parts are the functions below."""

import os
import pickle
import subprocess
import sys
import time
from collections import defaultdict
from itertools import count
from statistics import mean, stdev

from harness import HERE, PREVIOUS, SCRATCH, arena, choose_parts, installed, run, show

from bots.champion import evaluate
from bots.champion.parts import forecasts
from referee.cribbage.game import Game
from referee.cribbage.rules import Rules
from referee.cribbage.view import Phase
from referee.match.table import points_by_seat

SEED = "held out"  # nothing is tuned on these cards
os.environ["OPENBLAS_NUM_THREADS"] = "1"


def versus(bot, others, games, what=None, **keys):
    name = bot if isinstance(bot, str) else bot["name"]
    timed, _ = run([bot, *others], games, seed=SEED, **keys)
    row = next(row for row in timed.figures["standings"] if row["bot"] == name)
    low, high = row["win_rate_ci"]
    text = f"{row['win_rate']:.2%} ±{50 * (high - low):.2f} of {row['games']:,}"
    text += f", at {timed.rate:,.0f} games/s"
    show(what or f"{name} against {others[0]}", text)


def house():
    versus("greedy", ["random"], 10_000)
    versus("expert", ["greedy"], 10_000)


def release():
    """The last release's figures on the same cards, and the two against each other."""
    old = {"name": "released", "run": [installed(PREVIOUS), "-I", "-m", "bots", "champion"]}
    versus("champion", [old], 40_000, f"champion against that of {PREVIOUS}")
    print(f"  in {PREVIOUS}:")
    champion(options={"python": installed(PREVIOUS)})
    multiplayer(options={"python": installed(PREVIOUS)})


def champion(**keys):
    for other in ("greedy", "expert"):
        versus("champion", [other], 40_000, **keys)


def multiplayer(**keys):
    for other, games in ("expert", 36_000), ("greedy", 12_000):
        twin = {"name": "twin", "run": other}
        versus(
            "champion",
            [other, twin],
            games,
            f"against two of {other}",
            rules={"players": 3},
            **keys,
        )
        versus(
            "champion", [other], games, f"against {other}, partnered", rules={"players": 4}, **keys
        )


def parts():
    def without(part):
        return {"name": "lesser", "run": ["{python}", str(HERE / "lesser.py"), part]}

    for part in ("search", "inference", "board"):
        versus(without(part), ["champion"], 6000, f"without the {part}, against champion")


def honesty():
    for players in (2, 3, 4):
        rules, said, cribs, finished = Rules(players), [], [], []
        for first in range(0, 6000, 500):
            played = [Game(rules, f"{SEED} {number}") for number in range(first, first + 500)]
            while going := [game for game in played if game.winner is None]:
                views = [game.view(game.turn) for game in going]
                for game, view, found in zip(going, views, evaluate(views), strict=True):
                    move, chance = next(iter(found.items()))
                    said += [(chance, rules.side_of(game.turn), game)] * (len(found) > 1)
                    if players == 2 and view.phase is Phase.THROW and max(view.scores) < 90:
                        cribs.append((view, move, game.deal))
                    game.apply(move)
                    while len(game.legal) == 1:
                        game.apply(game.legal)
            finished += played
        bands = []
        for band in range(5):
            calls = [(c, game.winner == side) for c, side, game in said if min(c // 0.2, 4) == band]
            bands.append("{:.1%} {:.1%}".format(*map(mean, zip(*calls, strict=True))))
        show(f"{players} players: it says, and wins", ", ".join(bands))
        if players == 2:
            style(finished)
            crib_bias(cribs)


def style(games):
    totals = [seat for game in games for seat in points_by_seat(game)]
    dealt, play, hand, crib, others, pone_play, pone_hand = map(sum, zip(*totals, strict=True))
    show("pone pegs, shows", f"{pone_play / others:.2f}, {pone_hand / others:.2f}")
    show("dealer pegs, shows, crib", ", ".join(f"{x / dealt:.2f}" for x in (play, hand, crib)))
    show("first dealer wins", f"{mean(game.winner == game.past[0].dealer for game in games):.1%}")


def crib_bias(throws):
    """What each crib made, less what `arena advise` said of the throw."""
    errors = defaultdict(list)
    for view, move, deal in (each for each in throws if each[2].crib_shown):
        said = forecasts(view)[move].crib
        role = "dealer" if view.own_crib else "pone"
        for kind in (role, *[f"{role}, 7 and 8"] * (move[0][0] + move[1][0] == "78")):
            errors[kind].append(deal.crib_points - said)
    for kind, found in sorted(errors.items()):
        error = f"{mean(found):+.2f} ±{1.96 * stdev(found) / len(found) ** 0.5:.2f}"
        show(f"crib less its estimate, as {kind}", error)


def uncompiled():
    """The same moves, and no forfeit, where nothing is compiled."""
    env = os.environ | {"ARENA_PLAIN": "1"}
    code = "import pickle, sys; from bots.champion import evaluate;"
    code += "pickle.dump(evaluate(pickle.load(sys.stdin.buffer)), sys.stdout.buffer)"
    for players in (2, 3, 4):
        views, moves = [], []
        for number in count():
            game = Game(Rules(players), f"{SEED} {number}")
            while game.winner is None:
                view = game.view(game.turn)
                move, *others = evaluate([view])[0]
                views += [view] * bool(others)
                moves += [move] * bool(others)
                game.apply(move)
            if len(views) >= 5000:
                break
        began = time.perf_counter()
        said = subprocess.check_output(
            [sys.executable, "-c", code], input=pickle.dumps(views), env=env
        )
        each = 1000 * (time.perf_counter() - began) / len(views)
        same = mean(
            move == next(iter(found)) for move, found in zip(moves, pickle.loads(said), strict=True)
        )
        show(
            f"{players} players, uncompiled",
            f"{same:.2%} of {len(views):,} the same, {each:.1f} ms each",
        )
    timed, _ = run(["champion", "greedy"], 200, options={"env": env})
    faults = sum(row["forfeits"] + row["restarts"] for row in timed.figures["standings"])
    show("against greedy, uncompiled", f"{timed.rate:.1f} games/s, {faults} faults")


def cost():
    def one_core():
        os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])

    timed, _ = run(["champion", "greedy"], 10_000, options={"preexec_fn": one_core})
    show("against greedy, everything on one core", f"{timed.rate:.0f} games/s")
    whole = arena(
        "run", HERE / "../../configs/roundrobin.yaml", "--out", f"{SCRATCH.name}/all", "--json"
    )
    show("roundrobin.yaml", f"{whole.seconds:.0f} s")
    show("the largest process", f"{timed.megabytes:.0f} MB")
    began = time.perf_counter()
    command = [sys.executable, "-m", "bots", "champion"]
    subprocess.run(command, input=b"hello players=2\n", capture_output=True, check=True)
    show("start, greet and exit", f"{time.perf_counter() - began:.2f} s")


if __name__ == "__main__":
    every = {
        part.__name__: part
        for part in (house, release, champion, multiplayer, parts, honesty, uncompiled, cost)
    }
    choose_parts(every, every)
