"""Time every feature on a small and a large input: `speed.py [--against PYTHON] [WORD...]`.

With a second installation, the two take turns on the same inputs, and the worst ratios come first.
Words choose the rows whose names hold them. The inputs come from a fresh seed on every run.
"""

import argparse
import json
import os
import secrets
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import NamedTuple

from harness import HERE, PREVIOUS, SCRATCH, Timed, arena, installed, instant_bots, measure

SEED = str(secrets.randbelow(10**9))
PLAYING = "--jobs", 2, "--seed", SEED
SHORT = 1.5  # seconds, under which the best of three tries is taken


class Row(NamedTuple):
    name: str
    sizes: tuple[int, ...]
    work: Callable[[str, int], Timed]  # in the current folder, on a Python and a size


def command(words):
    """Return work that is one command. `words` gives its arguments for a size."""
    return lambda python, size: arena(
        *words(size), python=python, stderr=subprocess.DEVNULL, stdin=subprocess.DEVNULL
    )


def in_python(name, needs=lambda size: None):
    def work(python, size):
        needs(size)
        whole = measure([python, "-P", HERE / "workloads.py", name, size, SEED])
        return whole._replace(seconds=float(whole.output))

    return work


def new_folder():
    return tempfile.mkdtemp(dir=".")


def match(bots, **keys):
    def words(size):
        config = {"bots": bots() if callable(bots) else bots, "games": size, **keys}
        Path("run.yaml").write_text(json.dumps(config))
        return "run", "run.yaml", "--out", new_folder(), *PLAYING

    return command(words)


def on_starter(words):
    """Return work on the Python starter that the installation itself makes."""

    def work(python, size):
        bot = Path(new_folder(), "mybot")
        arena("new", bot, python=python)
        return command(lambda size: words(bot, size))(python, size)

    return work


def once(*words):
    return command(lambda size: words)


@cache
def games_of(*bots, size):
    """Return a folder of games, played by the older installation so that both can read it."""
    folder = Path(new_folder()).resolve()
    named = [word for bot in bots for word in ("--bot", bot)]
    arena("run", *named, "--games", size, "--out", folder, *PLAYING, python=PYTHONS[-1])
    return folder


def on_games(verb, *flags):
    return command(lambda size: (verb, games_of("expert", "greedy", size=size), *flags))


def resuming(size):
    folder = shutil.copytree(games_of("expert", "greedy", size=size), Path(new_folder(), "run"))
    return "resume", folder, "--games", size + 2, "--jobs", 2


def typed_game(python, size):
    moves = "\n" + "1 2\n1\n2\n3\n4\n\n" * 400 + "q\n"
    Path("typed.txt").write_text(moves)
    words = "play", "--no-coach", "--seed", SEED, "--target", size, "--out", new_folder()
    with open("typed.txt") as typed:
        return arena(*words, python=python, stdin=typed, stderr=subprocess.DEVNULL)


def requests(size):
    words = "replay", games_of("expert", "greedy", size=2000), "--game", 1, "--requests", 0
    Path("requests.txt").write_text(arena(*words).output)


def person(size):
    """Lay out so many games against champion as a person's own."""
    (log,) = games_of("expert", "champion", size=2 * size).glob("*.jsonl")
    header, *games = log.read_text().replace('"expert"', '"you"').splitlines()
    own = [game for game in map(json.loads, games) if game["seats"][0] == "you"]
    lines = [json.dumps(game | {"game": n, "round": n}) for n, game in enumerate(own, 1)]
    folder = Path(f"person-{size}", "game")
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "game.jsonl").write_text("\n".join([header, *lines, ""]))


def league(size):
    """Lay out a sandboxed league of so many C starters, with 20 games a match."""
    entries = Path(f"entries-{size}")
    if not entries.exists():
        arena("new", entries / "c0", "--lang", "c")
        for number in range(1, size):
            entry = shutil.copytree(entries / "c0", entries / f"c{number}")
            with open(entry / "bot.c", "a") as source:
                source.write(f"// entry {number}\n")
    Path(f"league-{size}.yaml").write_text(f"{{bots: [{entries}/*], games: 20, seed: {SEED}}}")
    shutil.rmtree(f"league-{size}", ignore_errors=True)
    return "league", f"league-{size}.yaml", "--out", f"league-{size}", "--jobs", 2


def league_pages(python, size):
    if not Path("league-6").exists():
        command(league)(python, 6)
    return in_python("league_pages")(python, size)


def tuning(bot, size):
    return "tune", bot, "A=0..9", "--against", "expert", "--games", size, *PLAYING


def against_expert(bot, size):
    return "run", "--bot", bot, "--bot", "expert", "--games", size, "--out", new_folder(), *PLAYING


def duel(size):
    limits = "--margin", 0.1, "--max-games", size
    return "duel", "expert", "greedy", *limits, "--out", new_folder(), *PLAYING


def rating(size):
    return "rate", "expert", "--games", size, "--out", new_folder(), *PLAYING


def comparison(size):
    return "compare", "expert", "greedy", "--games", size, "--seed", SEED


def review(size):
    return "review", games_of("expert", "greedy", size=2000), "--sample", size


def two_instant_bots():
    return instant_bots(2)


HAND = "5H", "5D", "6C", "7S", "JD", "QH"
ROWS = [
    Row("The peer: games", (10_000,), in_python("peer")),
    Row("`run`, instant bots: games", (20_000, 200_000), match(two_instant_bots)),
    Row("`run`, instant bots, one table: games", (2000,), match(two_instant_bots, tables=1)),
    Row("`run`, `greedy` v `expert`: games", (2, 2000, 20_000), match(["greedy", "expert"])),
    Row("`run`, Python starter v `expert`: games", (2000, 20_000), on_starter(against_expert)),
    Row("`run`, `champion` v `greedy`: games", (1000, 10_000), match(["champion", "greedy"])),
    Row("`resume`: games so far", (2000, 20_000), command(resuming)),
    Row("`duel`: games at most", (200, 2000), command(duel)),
    Row("`rate`: games", (10, 100), command(rating)),
    Row("`tune`: games", (1000, 10_000), on_starter(tuning)),
    Row("`compare`: games", (20, 200), command(comparison)),
    Row("`review`: games", (20, 200), command(review)),
    Row("`replay --verify`: games", (2000, 20_000), on_games("replay", "--verify")),
    Row(
        "`replay --html`: games in the log",
        (2000,),
        on_games("replay", "--game", 1999, "--html", "game.html"),
    ),
    Row("`export`: games", (2000, 20_000), on_games("export", "--out", "moves.jsonl")),
    Row("`standings`: games", (2000, 20_000), on_games("standings")),
    Row("`report`: games", (2000, 20_000), on_games("report")),
    Row("`league`, sandboxed: C starters", (6, 60), command(league)),
    Row("`play`, typed: target", (121,), typed_game),
    Row("`new`", (1,), command(lambda size: ("new", Path(new_folder(), "mybot")))),
    Row("`check`", (1,), on_starter(lambda bot, size: ("check", bot))),
    Row("`advise`", (1,), once("advise", *HAND, "--dealer")),
    Row("`score`", (1,), once("score", *HAND[:5])),
    Row("`bots`", (1,), once("bots")),
    Row("`api.run`: games", (1000, 10_000), in_python("api_run")),
    Row("`api.duel`: games at most", (200, 2000), in_python("api_duel")),
    Row("`api.rate`: games", (4, 40), in_python("api_rate")),
    Row("`play_games`: games", (400, 4000), in_python("play_games")),
    Row("`Game`, move by move: games", (50, 500), in_python("game")),
    Row("`FastGame`, move by move: games", (1000, 10_000), in_python("fast_game")),
    Row("`from_view` and `playout`: deals", (10_000, 100_000), in_python("playouts")),
    Row("`evaluate`: positions", (2000, 20_000), in_python("evaluate")),
    Row("`request.view`: requests", (50_000, 500_000), in_python("views", requests)),
    Row("`VectorEnv` of 1,024: steps", (40, 400), in_python("vector_env")),
    Row("PettingZoo `env`: games", (20, 200), in_python("turn_env")),
    Row("The table, from its start: visits to each page", (10, 100), in_python("table_pages")),
    Row("The first Progress page: games", (30, 300), in_python("progress", person)),
    Row("The first drill: games", (30, 300), in_python("drill", person)),
    Row("A league's pages: visits to each", (10, 100), league_pages),
]


def try_once(row, size, python):
    """Time some work in the installation's own folder, with nothing in the user's cache."""
    home = Path(SCRATCH.name, str(PYTHONS.index(python)))
    home.mkdir(exist_ok=True)
    os.chdir(home)
    os.environ["XDG_CACHE_HOME"] = tempfile.mkdtemp(dir=SCRATCH.name)
    return row.work(python, size)


def time_row(row, size):
    """Return the best try of each installation."""
    pythons = PYTHONS[:1] if row is ROWS[0] else PYTHONS
    tries = [[try_once(row, size, python) for python in pythons]]
    while len(tries) < 3 and tries[0][0].seconds < SHORT:
        tries.append([try_once(row, size, python) for python in pythons])
    return [min(own, key=lambda each: each.seconds) for own in zip(*tries, strict=True)]


def ratio(times):
    return times[0].seconds / times[-1].seconds


def line_of(row, by_size):
    def each(describe):
        return "; ".join(map(describe, by_size))

    cells = [
        row.name,
        "; ".join(f"{size:,}" for size in row.sizes) if ":" in row.name else "",
        each(lambda times: f"{times[0].seconds:.2f}"),
        each(lambda times: f"{times[0].megabytes:.0f}"),
    ]
    if len(by_size[0]) > 1:
        cells.append(each(lambda times: f"{ratio(times):.2f}"))
        cells.append(each(lambda times: f"{times[0].megabytes / times[1].megabytes:.2f}"))
    return f"| {' | '.join(cells)} |"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--against", nargs="?", const="", help=f"default: installs {PREVIOUS}")
    parser.add_argument("words", nargs="*")
    args = parser.parse_args()
    PYTHONS = [sys.executable]
    if args.against is not None:
        PYTHONS.append(args.against or installed(PREVIOUS))
    results = []
    for row in ROWS:
        if not args.words or any(word in row.name for word in args.words):
            results.append((row, [time_row(row, size) for size in row.sizes]))
            print(line_of(*results[-1]), file=sys.stderr, flush=True)
    print("| What | Sizes | Seconds | MB | Time ratio | Memory ratio |\n|---|---|---|---|---|---|")
    for result in sorted(results, key=lambda result: -max(map(ratio, result[1]))):
        print(line_of(*result))
