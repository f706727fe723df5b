"""python tests/benchmarks/speed.py [PART...]: the parts are listed at the end of this file."""

import json
import os
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from functools import partial
from importlib import import_module
from itertools import count
from pathlib import Path
from random import random
from statistics import mean
from timeit import timeit

import numpy as np
from harness import HERE, PREVIOUS, SCRATCH, arena, choose_parts, installed, instant_bots, run, show

from arena.config.league import read_league_config
from arena.league.folder import LeagueFolder
from bots.env import VectorEnv
from bots.practice import play_games
from referee.cribbage.game import Game
from referee.fast import FastGame
from referee.match.settings import BotSpec
from referee.processes.launch import launch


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


def floor_rate():
    """The instant bot alone, reading a match's requests through a pipe, on one core."""
    _, folder = run(instant_bots(2), 2000, "--wire", "--jobs", 1)
    lines = (line for wire in folder.glob("wire/*") for line in wire.read_bytes().splitlines(True))
    requests = b"".join(line[2:] for line in lines if line.startswith((b"> play", b"> discard")))
    began = os.times()
    subprocess.run(instant_bots(1)[0]["run"], input=requests * 20, capture_output=True)
    return 40_000 / (sum(os.times()[2:4]) - sum(began[2:4]))


def peer():
    rates = [peer_rate()]  # between the others, because a machine's speed drifts
    two, folder = run(instant_bots(2), 400_000, "--jobs", 2)
    rates.append(peer_rate())
    read, report = arena("standings", folder, "--json"), arena("report", folder)
    house, _ = run(["greedy", "expert"], 40_000, "--jobs", 2)
    rates.append(peer_rate())
    rival, floor = mean(rates), 2 * floor_rate()
    show("OpenSpiel", f"{rival:8,.0f} games/s  ({', '.join(f'{rate:,.0f}' for rate in rates)})")
    for what, rate, base, name in (
        ("instant C bots, two jobs", two.rate, rival, "the peer"),
        ("those bots alone, on two cores", floor, two.rate, "the play"),
        ("greedy against expert, two jobs", house.rate, rival, "the peer"),
        ("arena standings", read.rate, two.rate, "the play"),
        ("arena report", 400_000 / report.seconds, two.rate, "the play"),
    ):
        show(what, f"{rate:8,.0f} games/s  {rate / base:.2f} x {name}")


def per_second(work, seconds=1.5):
    done, began = 0, time.perf_counter()
    while time.perf_counter() - began < seconds:
        for _ in range(200):
            work()
        done += 200
    return done / (time.perf_counter() - began)


def search():
    def move_by_move():
        game = FastGame(seed=random())
        legal_moves, apply = game.legal_moves, game.apply
        while moves := legal_moves():
            apply(moves[int(random() * len(moves))])

    rival, game = peer_rate(2), FastGame(seed=1)
    state = import_module("pyspiel").load_game("cribbage").new_initial_state()
    for _ in range(17):  # to the third card of the play
        state.apply_action(state.legal_actions()[0])
    for _ in range(4):
        game.apply(game.legal_moves()[0])
    view, numbers = game.view(game.turn), count()
    guess = per_second(lambda: Game.from_view(view, next(numbers)))
    for what, work, base, name in (
        ("games, move by move", move_by_move, rival, "the peer"),
        ("games by playout", lambda: FastGame().playout("random", "game"), rival, "the peer"),
        ("copies", game.copy, per_second(state.clone), "the peer's clone"),
        ("from_view", lambda: FastGame.from_view(view, next(numbers)), guess, "Game's"),
    ):
        rate = per_second(work)
        show(what, f"{rate:10,.0f} a second  {rate / base:.1f} x {name}")


def env():
    for name, opponent in (
        ("random", "random"),
        ("a function", lambda s: s["action_mask"].argmax(1)),
    ):
        env_against(name, opponent)


def env_against(name, opponent):
    games, rng = VectorEnv(1024, opponent), np.random.default_rng(1)
    before, (seen, _) = peer_rate(), games.reset(seed=1)
    ended, began = 0, time.perf_counter()
    while time.perf_counter() - began < 10:
        mask = seen["action_mask"]
        seen, _, over, _, _ = games.step((mask * (1 + rng.random(mask.shape))).argmax(1))
        ended += over.sum()
    rate = ended / (time.perf_counter() - began)
    ratio = rate / mean([before, peer_rate()])
    show(f"VectorEnv, 1,024 games against {name}", f"{rate:8,.0f} games/s  {ratio:.2f} x the peer")


def variants():
    def compare(what, bots, games, **keys):
        before, (timed, _) = peer_rate(2), run(instant_bots(bots), games, "--jobs", 2, **keys)
        ratio = timed.rate / mean([before, peer_rate(2)])
        show(what, f"{timed.rate:8,.0f} games/s  {ratio:.2f} x the peer")

    compare("three instant C bots", 3, 90_000, rules={"players": 3})
    compare("instant C bots in partnerships", 2, 150_000, rules={"players": 4})
    compare("instant C bots, one table", 2, 6000, tables=1)
    compare("the rule book", 2, 8000, options={"env": os.environ | {"ARENA_PLAIN": "1"}})
    rate = 6000 / timeit(partial(play_games, ["greedy", "expert"], 6000, seed=1), number=1)
    ratio = rate / peer_rate(2)
    show("play_games, greedy against expert", f"{rate:8,.0f} games/s  {ratio:.2f} x the peer")


def against_previous(what, measure, pairs=3):
    """`measure` times a command on a Python. The releases take turns, since speeds drift."""
    pythons = installed(PREVIOUS), sys.executable
    old, new = zip(*([measure(python) for python in pythons] for _ in range(pairs)), strict=True)
    before, now = (mean(timed.seconds for timed in runs) for runs in (old, new))
    memory = f"{new[0].megabytes:.0f} MB against {old[0].megabytes:.0f}"
    show(what, f"{now:6.1f} s  {before / now:.2f} x the speed of {PREVIOUS}, {memory}")


def playing(bots, games, **keys):
    return lambda python: run(bots, games, "--jobs", 2, options={"python": python}, **keys)[0]


def instant():
    against_previous("400,000 games of instant C bots", playing(instant_bots(2), 400_000))


def one_table():
    against_previous("10,000 with one table", playing(instant_bots(2), 10_000, tables=1))


def sandboxed():
    for what, games, tables in ("200,000 games", 200_000, 256), ("10,000, one table", 10_000, 1):
        measure = playing(instant_bots(2), games, tables=tables, sandbox=True)
        against_previous(f"{what}, in the sandbox", measure)


def export():
    _, folder = run(instant_bots(2), 30_000)
    command = "export", folder, "--out", Path(SCRATCH.name, "moves.jsonl")
    against_previous("arena export, 30,000 games", lambda py: arena(*command, python=py), 1)


def champion():
    against_previous(
        "20,000 of champion against greedy", playing(["champion", "greedy"], 20_000), 1
    )


def review():
    _, folder = run(["expert", "greedy"], 2000)
    for size, pairs in (200, 5), (2000, 1):
        command = "review", folder, "--sample", size
        measure = lambda python: arena(*command, python=python)  # noqa: B023, E731
        against_previous(f"arena review, {size:,} games", measure, pairs)


def short_league():
    """A sandboxed league of 60 C starters, with 20 games a match, from nothing to its site."""
    home = Path(SCRATCH.name, "short")
    arena("new", home / "starter", "--lang", "c")
    for number in range(60):
        entry = shutil.copytree(home / "starter", home / f"entries/c{number}")
        with open(entry / "bot.c", "a") as source:
            source.write(f"// entry {number}\n")
    (home / "league.yaml").write_text("{bots: [entries/*], games: 20}")

    def measure(python):
        command = "league", home / "league.yaml", "--out", tempfile.mkdtemp(dir=home), "--json"
        timed = arena(*command, python=python, stderr=subprocess.DEVNULL)
        show(f"  {timed.figures['played']:,} games", f"{timed.seconds:6.1f} s")
        return timed

    against_previous("60 C starters, 20 games a match", measure, 1)


def install():
    """`pip install .` into a new environment, with what it needs already in pip's cache."""

    def seconds(commit):
        home = Path(tempfile.mkdtemp(dir=SCRATCH.name))
        subprocess.run(["git", "clone", "-q", HERE.parents[1], home / "source"], check=True)
        subprocess.run(["git", "-C", home / "source", "checkout", "-q", commit], check=True)
        subprocess.run([sys.executable, "-m", "venv", home / "env"], check=True)
        command = [home / "env/bin/pip", "install", "-q", home / "source"]
        return timeit(partial(subprocess.run, command, check=True, capture_output=True), number=1)

    before, now = seconds(PREVIOUS), seconds("HEAD")
    show("pip install .", f"{now:6.1f} s  {now / before:.0%} of the {before:.0f} s of {PREVIOUS}")


def views():
    """`request.view`, on the requests of some games."""
    code = """if 1:
        from timeit import repeat
        from bots.kit import parse_request
        from referee.cribbage.rules import Rules
        from referee.match.rounds import MatchSpec
        from referee.match.table import set_tables
        requests = []
        for table in set_tables(MatchSpec(Rules(), "ab", b"benchmark"), range(1, 21)):
            while table.game.winner is None:
                requests += [] if table.forced_move() else [parse_request(table.request())]
                table.move(table.game.legal_moves()[0])
        times = repeat("for each in requests: each.view", number=1, repeat=300, globals=vars())
        print(min(times) / len(requests))
    """
    before, now = (
        float(subprocess.check_output([python, "-P", "-c", code]))
        for python in (installed(PREVIOUS), sys.executable)
    )
    show(
        "request.view",
        f"{1e6 * now:.2f} microseconds, {before / now:.2f} times as fast as {PREVIOUS}",
    )


def house():
    against_previous("20,000 of greedy against expert", playing(["greedy", "expert"], 20_000), 2)


def previous():
    for part in (instant, one_table, sandboxed, house, export, champion):
        part()


def tables():
    bots = ["random", {"name": "twin", "run": "random"}]
    for jobs in (2, 1):
        one, _ = run(bots, 1000 * jobs, "--jobs", jobs, tables=1)
        many, _ = run(bots, 6000 * jobs, "--jobs", jobs, tables=256)
        rates = f"{one.rate:,.0f} games/s with one table, {many.rate:,.0f} with 256"
        show(f"two random bots, --jobs {jobs}", f"{rates}  {many.rate / one.rate:.2f} x")


def scale():
    sizes = []
    for games in (400_000, 4_000_000):
        played, folder = run(instant_bots(2), games)
        sizes.append((played, arena("standings", folder), arena("report", folder)))
        size = (folder / "report.html").stat().st_size
        shutil.rmtree(folder)
    for name, small, large in zip(("run", "standings", "report"), *sizes, strict=True):
        show(
            f"arena {name}, 4,000,000 games",
            f"{large.seconds:.0f} s ({large.seconds / small.seconds:.1f} x 400,000),"
            f" {large.megabytes:.0f} MB ({large.megabytes / small.megabytes:.2f} x)",
        )
    show("its report", f"{size / 1000:.0f} kB")


def limit():
    resource.setrlimit(resource.RLIMIT_NOFILE, (256, 256))


def starts():
    """The arena's own share of starting a sandboxed entry, in leagues of several sizes."""
    for size in (6, 60, 200):
        home = Path(SCRATCH.name, f"starts-{size}")
        for number in range(size):
            (home / f"entries/{number}").mkdir(parents=True)
        (home / "league.yaml").write_text("bots: [entries/*]")
        league = LeagueFolder(home / "out", read_league_config(home / "league.yaml"))
        bot, sandbox = BotSpec("a", ["true"], str(home / "entries/0")), league.sandbox()
        seconds = timeit(lambda: launch(bot, sandbox).kill(), number=100) / 100  # noqa: B023
        show(f"a start among {size} entries", f"{1000 * seconds:.1f} ms")


def league():
    def update(size):
        keys = {"bots": instant_bots(size), "games": 100}
        config.write_text(json.dumps(keys))
        timed = arena(
            "league", config, "--out", folder, "--json", preexec_fn=limit, stderr=subprocess.DEVNULL
        )
        show(f"{size} entries", f"{timed.figures['played']:8,} games in {timed.seconds:.1f} s")

    folder, config = Path(SCRATCH.name, "league"), Path(SCRATCH.name, "league.yaml")
    for size in (12, 12, 30, 30, 31):
        update(size)


def crowd():
    timed, _ = run(instant_bots(40), 10, options={"preexec_fn": limit})
    matches = len(timed.figures["matches"])
    show("40 bots under ulimit -n 256", f"{matches} matches in {timed.seconds:.0f} s")


if __name__ == "__main__":
    parts = peer, search, env, variants, previous, tables, scale, crowd, starts, league
    parts += instant, one_table, sandboxed, house, export, champion, review, short_league, install
    parts += (views,)
    choose_parts({part.__name__: part for part in parts}, ["peer", "search", "env", "previous"])
