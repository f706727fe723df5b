"""python tests/benchmarks/speed.py [peer] [tables] [scale] [crowd]"""

import os
import resource
import sys
import time
from random import random
from statistics import mean

from harness import arena, choose_parts, first_release, instant_bots, run, show


def peer_rate(seconds=5):
    """OpenSpiel's cribbage, played at random with no pipes and no log."""
    try:
        import pyspiel
    except ImportError:
        sys.exit('the peer is missing: pip install ".[benchmark]"')
    game, games, began = pyspiel.load_game("cribbage"), 0, time.perf_counter()
    while time.perf_counter() - began < seconds:
        state = game.new_initial_state()
        legal_actions, apply_action = state.legal_actions, state.apply_action
        while actions := legal_actions():
            apply_action(actions[int(random() * len(actions))])
        games += 1
    return games / (time.perf_counter() - began)


def peer():
    rates = [peer_rate()]  # between the others, because a machine's speed drifts
    two, folder = run(instant_bots(2), 100_000, "--jobs", 2)
    rates.append(peer_rate())
    one, _ = run(instant_bots(2), 50_000, "--jobs", 1)
    house, _ = run(["greedy", "expert"], 10_000, "--jobs", 2)
    rates.append(peer_rate())
    read = arena("standings", folder, "--json")
    rival = sum(rates) / len(rates)
    show("OpenSpiel", f"{rival:8,.0f} games/s  ({', '.join(f'{rate:,.0f}' for rate in rates)})")
    for what, timed, base, name in (
        ("instant C bots, two jobs", two, rival, "the peer"),
        ("instant C bots, two jobs", two, one.rate, "one job"),
        ("greedy against expert, two jobs", house, rival, "the peer"),
        ("arena standings", read, two.rate, "the play"),
    ):
        show(what, f"{timed.rate:8,.0f} games/s  {timed.rate / base:.2f} x {name}")


def plain():
    environments = {"python": first_release()}, {"env": os.environ | {"ARENA_PLAIN": "1"}}
    rates = [[run(instant_bots(2), 20_000, options=e)[0].rate for e in environments] for _ in "ab"]
    old, new = map(mean, zip(*rates, strict=True))
    show("the rule book, instant C bots", f"{new:8,.0f} games/s  {new / old:.2f} x a635cf0")


def tables():
    bots = ["random", {"name": "twin", "run": "random"}]
    for jobs in (2, 1):
        one, _ = run(bots, 1000 * jobs, "--jobs", jobs, tables=1)
        many, _ = run(bots, 6000 * jobs, "--jobs", jobs, tables=256)
        rates = f"{one.rate:,.0f} games/s with one table, {many.rate:,.0f} with 256"
        show(f"two random bots, --jobs {jobs}", f"{rates}  {many.rate / one.rate:.2f} x")


def scale():
    sizes = []
    for games in (100_000, 1_000_000):
        played, folder = run(instant_bots(2), games)
        sizes.append((played, arena("standings", folder), arena("report", folder)))
    for name, small, large in zip(("run", "standings", "report"), *sizes, strict=True):
        show(
            f"arena {name}, 1,000,000 games",
            f"{large.seconds:.0f} s ({large.seconds / small.seconds:.1f} x 100,000),"
            f" {large.megabytes:.0f} MB ({large.megabytes / small.megabytes:.2f} x)",
        )
    show("its report", f"{(folder / 'report.html').stat().st_size / 1000:.0f} kB")


def crowd():
    def limit():
        resource.setrlimit(resource.RLIMIT_NOFILE, (256, 256))

    timed, _ = run(instant_bots(40), 10, options={"preexec_fn": limit})
    matches = len(timed.figures["matches"])
    show("40 bots under ulimit -n 256", f"{matches} matches in {timed.seconds:.0f} s")


if __name__ == "__main__":
    parts = {"peer": peer, "plain": plain, "tables": tables, "scale": scale, "crowd": crowd}
    choose_parts(parts, ["peer", "tables"])
