"""How true and how close ratings are: `rating.py [truth] [batches]`.

ARENA_TRUTH may name the folder of an earlier `truth`'s real games, so that they are played once.
"""

import os
import random
import statistics
from collections import defaultdict

from harness import HERE, SCRATCH, arena, choose_parts, run, show
from msgspec.structs import replace

from arena.analysis.games import judge_games
from arena.analysis.rating import find_games
from arena.analysis.totals import Totals
from arena.store.logfile import open_logs

os.environ.setdefault("ARENA_CACHE", SCRATCH.name)
os.environ["XDG_CACHE_HOME"] = os.environ["ARENA_CACHE"]
FLAWED = [{"name": n, "run": f"{{python}} {HERE}/flawed.py {n}"} for n in ("rare", "endgame")]
BOTS = ["champion", "expert", "greedy", *FLAWED]


def covers(rounds, truth):
    games = [
        replace(game, round=("", number)) for number, pair in enumerate(rounds, 1) for game in pair
    ]
    low, high = Totals(games).win_rate_interval
    return low <= truth <= high


def truth():
    real = os.environ.get("ARENA_TRUTH") or run(BOTS, 60_000, seed="truth", gauntlet="champion")[1]
    rows = {row["bot"]: row for row in arena("standings", real, "--json").figures["standings"]}
    _, folder = run(BOTS, 2000, seed="rated", gauntlet="champion")
    by_bot = defaultdict(lambda: defaultdict(list))
    games = find_games(open_logs([folder])[0])
    won = {(g.bot, g.record.game): g.record.seats[g.record.winner] == g.bot for g in games}
    for game in judge_games(games):
        by_bot[game.bot][game.round].append(game)
    for bot, by_round in by_bot.items():
        rounds, row = list(by_round.values()), rows[bot]
        whole = Totals([game for pair in rounds for game in pair])
        for what, rate, (low, high) in (
            ("won, of 60,000", row["win_rate"], row["win_rate_ci"]),
            ("rated, from 2,000", whole.win_rate, whole.win_rate_interval),
        ):
            show(f"{bot}: {what}", f"{rate:.2%} ({low:.2%} to {high:.2%})")
        wins = [sum(won[bot, game.number] for game in pair) / 2 for pair in rounds]
        variance = sum(each**2 for each in whole.residuals().values())
        ratio = statistics.variance(wins) / len(wins) / variance
        show(f"{bot}: variance of wins over the rating's", f"{ratio:.1f}")
        cuts = [covers(rounds[n : n + 50], row["win_rate"]) for n in range(0, 1000, 50)]
        rng = random.Random(1)
        drawn = [covers(rng.choices(rounds, k=50), row["win_rate"]) for _ in range(1000)]
        show(f"{bot}: 100 games cover it", f"{sum(cuts)} of 20; {sum(drawn) / 10}% of 1,000 drawn")


def batches():
    slow = {"name": "slow", "run": f"{{python}} {HERE.parent}/fixtures/paid.py seconds=1"}
    timed, _ = run([slow, "champion"], 200)
    show("200 games, at 1 s for a batch of any size", f"{timed.seconds:.0f} s")


if __name__ == "__main__":
    parts = {"truth": truth, "batches": batches}
    choose_parts(parts, list(parts))
