"""What many tests share."""

import contextlib
import gzip
import json
import os
import pickle
import re
import shutil
import signal
import subprocess
import sys
import time
import zipfile
from dataclasses import dataclass
from pathlib import Path

import psutil
import pytest

from arena.store.matchlog import append_to_log
from bots.kit import parse_request
from referee.cribbage.cards import DECK, in_order
from referee.cribbage.deck import DealtCards, match_key
from referee.cribbage.game import Game
from referee.cribbage.rules import Rules
from referee.formats.log import encode_lines, new_header
from referee.match.randoms import Randoms
from referee.match.rounds import Fixture, MatchSpec, round_size
from referee.match.settings import BotSpec
from referee.match.table import Table, set_tables

IS_POSIX = os.name == "posix"
ROOT = Path(__file__).parent.parent
FIXTURES = ROOT / "tests" / "fixtures"
ARENA = [sys.executable, "-m", "arena"]
QUICK_ARENA = [sys.executable, ROOT / "tests/quick_arena.py"]
PYTHON_BOT = "{python}", "-S", "-E", "bot.py"


def slow(*values):
    """One case of a test that the README's command leaves to CI."""
    return pytest.param(*values, marks=pytest.mark.slow)


def need(found, what):
    """Skip without an optional tool, except in CI, which installs them all."""
    if not found:
        (pytest.fail if os.environ.get("ARENA_TEST_ALL") else pytest.skip)(
            f"{what} is not installed"
        )


def script_bot(habit="", name=None, **more):
    """The small bot of `fixtures/bot.py`, with one of its bad habits."""
    run = [sys.executable, "-S", "-E", str(FIXTURES / "bot.py"), *habit.split()]
    return BotSpec(name or habit or "plain", run, str(FIXTURES), **more)


def write_config(bots, path="run.yaml", **keys):
    entries = [b if isinstance(b, str | dict) else {"name": b.name, "run": b.run} for b in bots]
    Path(path).write_text(json.dumps({"seed": 1, "games": 4, **keys, "bots": entries}, indent=1))
    return path


def with_flat_comments(log):
    """Releases up to 0.4 joined a comment's lines with a space, and kept none with a fault."""
    log = re.sub(r',"comment":"(\\.|[^"\\])*"', "", log)
    return re.sub(r'"comments":\{.*?"\}', lambda found: found[0].replace("\\n", " "), log)


def essence(game):
    """A game's line without what clocks, batching and the bots' files change."""
    passing = ("restarts", "restart_causes", "time", "versions")
    return {key: value for key, value in game.items() if key not in passing}


def games_in(folder, edit=str):
    return {
        log.name: [essence(json.loads(line)) for line in edit(log.read_text()).splitlines()[1:]]
        for log in sorted(Path(folder).glob("*.jsonl"))
    }


def lay_out_recorded(release, name):
    """Lay out here a project that a release wrote, and give all that was recorded with it."""
    data = gzip.decompress((FIXTURES / release / f"{name}.json.gz").read_bytes())
    kept = json.loads(data.decode().replace("/recorded", os.getcwd()))
    for file, text in kept["files"].items():
        Path(file).parent.mkdir(parents=True, exist_ok=True)
        Path(file).write_bytes(text.encode("latin-1"))
    return kept


CANVAS = """Student,ID,SIS User ID,SIS Login ID,Section,Pod,Quiz 1 (77)
,,,,,,Manual Posting
"    Points Possible",,,,,,10.00
"Quill, Ada",50101,U9001,aquill@example.edu,Games 101,Night Owls,9
"Żak, Łucja",50102,U9002,lzak@example.edu,Games 101,Night Owls,8
"Wang, Wei",50103,U9003,wwang@example.edu,Games 101,,7
"Wang, Wei",50104,U9004,wwang2@example.edu,Games 102,,
"Student, Test",50199,,5f1e0c2a,Games 101,,
"""
PERSONAL = "quill", "żak", "zak-", "łucja", "wang", "owls", "example.edu", "u900", "games 10"


def agrees(then, now):
    """Whether the figures are the same, but for keys that have been added."""
    if isinstance(then, dict):
        return all(agrees(value, now[key]) for key, value in then.items())
    if isinstance(then, list):
        return len(then) == len(now) and all(map(agrees, then, now))
    return then == now


def untimed(rows):
    return [row | {"ms_per_move": None} for row in rows]


def flaky_bot(name, *habits):
    """The bot of `fixtures/flaky.py`, which has the faults that are left for it in `tickets/`."""
    Path("tickets").mkdir(exist_ok=True)
    run = [sys.executable, "-S", "-E", str(FIXTURES / "flaky.py"), *habits]
    return BotSpec(name, run, os.getcwd())


def outcomes(first, second, lost, split, won, loser_on=(100, 100)):
    """A log in which `first` lost, split and won that many rounds against `second`."""
    header = {"format": "cribbage-match", "version": 1, "bots": [first, second], "rules": {}}
    lines = [header]
    for number, wins in enumerate([0] * lost + [1] * split + [2] * won, 1):
        for seat, seats in enumerate(([first, second], [second, first])):
            winner = seat if wins > seat else 1 - seat
            scores = [121 if bot == seats[winner] else loser_on[bot != first] for bot in seats]
            game = {"game": len(lines), "round": number, "seats": seats, "deals": []}
            lines.append(game | {"winner": winner, "scores": scores})
    Path(f"{first}-{second}.jsonl").write_text("\n".join(map(json.dumps, lines)))


def wait_for(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)
    return found


def logged_bytes(folder):
    return sum(log.stat().st_size for log in Path(folder).glob("*.jsonl"))


def family():
    """The live processes that this test started, however far they have strayed."""
    found = []
    for process in psutil.process_iter():
        with contextlib.suppress(psutil.Error):
            if process.pid != os.getpid() and process.environ().get("ARENA_TEST") == os.getcwd():
                found.append(process)
    return found


def workers():
    found = []
    for process in family():
        with contextlib.suppress(psutil.Error):
            found += [process] * ("arena.tournament.worker" in process.cmdline())
    return found


def start(*args, program=ARENA, **options):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    # A shell's background job ignores Ctrl-C, and its children would inherit that.
    usual = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        return subprocess.Popen([*program, *map(str, args)], **pipes | options)
    finally:
        signal.signal(signal.SIGINT, usual)


def fenced(document, language):
    return re.findall(rf"^```{language}\n(.*?)^```", (ROOT / document).read_text(), re.S | re.M)


@dataclass
class Stacked:
    """A deck that gives the same cards at every deal."""

    cards: DealtCards

    def deal(self, number):
        return self.cards


def staged(hands, starter, plays="", *, dealer=1, scores=None, target=121):
    """A game whose first deal has these four-card hands, after these cards of the play."""
    rules = Rules(len(hands), target)
    kept = [hand.split() for hand in hands]
    spare = [card for card in DECK if card != starter and all(card not in hand for hand in kept)]
    thrown = [[spare.pop() for _ in range(rules.throw_size)] for _ in hands]
    dealt = tuple(in_order(hand + throw) for hand, throw in zip(kept, thrown, strict=True))
    cards = DealtCards(dealt, starter, spare.pop() if len(hands) == 3 else None)
    game = Game(rules, scores=scores, dealer=dealer, deck=Stacked(cards))
    for _ in hands:
        game.apply(thrown[game.turn])
    for card in plays.split():
        game.apply((card,))
    return game


def at_table(game):
    return Table(game, Fixture(1, 1, 0, list("abcd"[: game.rules.players])), Randoms(""))


def tables(rules, names, key, rounds):
    spec = MatchSpec(rules, list(names), key)
    return list(set_tables(spec, spec.games_of(rounds)))


def finish(table, rng):
    while table.game.winner is None:
        table.move(rng.choice(table.game.legal_moves()))
    return table


def play_out(played, movers):
    """The records of these tables' games. `movers` maps each name to a kit bot."""
    for table in played:
        while table.game.winner is None:
            if forced := table.forced_move():
                table.move(forced)
                continue
            request = parse_request(table.request(), table.game.rules.target)
            (move,) = movers[table.fixture.seats[table.game.turn]].batch([request])
            table.move([move] if isinstance(move, str) else move, request.comment)
    return [table.record() for table in played]


def write_log(path, movers, games, players=2, target=121, seed="test"):
    """A log played in this process."""
    rules, names = Rules(players, target), list(movers)
    rounds = range(1, games // round_size(players) + 1)
    records = play_out(tables(rules, names, match_key(seed, names), rounds), movers)
    append_to_log(Path(path), new_header(names, rules, 2000), encode_lines(records))
    return Path(path)


def damaged(data, rng):
    """`data` with a few bytes changed, dropped or repeated, or replaced by noise."""
    if rng.random() < 0.1:
        return rng.randbytes(rng.randrange(80))
    data = bytearray(data)
    for _ in range(rng.randint(1, 3)):
        at = rng.randrange(len(data) + 1)
        pieces = [b"", rng.randbytes(1), data[at : at + 9], b"null", b"-", b"9" * 30, b"\n"]
        pieces.append(bytes([rng.choice(b"0123456789[]{}:,\"'&*!# \tAKTCS")]))
        data[at : at + rng.choice((0, 1, 1, 4))] = rng.choice(pieces)
    return bytes(data)


def bot_files(habit="", note=""):
    """The files of a small bot's folder. A `note` makes it another version."""
    source = (FIXTURES / "bot.py").read_text() + f"# {note}\n"
    return {"bot.yaml": f"name: me\nrun: '{{python}} -S -E bot.py {habit}'", "bot.py": source}


def hog_files(habit, **keys):
    """The files of the bot of `fixtures/hog.py`, with one of its habits."""
    keys["run"] = [*PYTHON_BOT, *habit.split()]
    return {"bot.yaml": json.dumps(keys), "bot.py": (FIXTURES / "hog.py").read_text()}


def as_folder(folder, files):
    for name, text in files.items():
        Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
        Path(folder, name).write_text(text)
    return Path(folder)


def as_zip(file, files, inside=""):
    Path(file).parent.mkdir(exist_ok=True)
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(inside + name if isinstance(name, str) else name, text)
    return Path(file)


def git(folder, *words, **options):
    who = ["-c", "user.name=test", "-c", "user.email=test@example.org"]
    return subprocess.check_output(
        ["git", "-C", folder, *who, *words], text=True, **options
    ).strip()


def as_repository(folder, files):
    need(shutil.which("git"), "git")
    as_folder(folder, files)
    for words in (["init", "-q"], ["add", "-A"], ["commit", "-qm", "work"]):
        git(folder, *words)
    return Path(folder)


def league_config(bots=("entries/*",), **keys):
    return write_config(bots, "league.yaml", **{"rules": {"target": 21}, "sandbox": False} | keys)


def use_few_worlds(patch=None):
    """Cut roll-outs short, for tests that show reasons and ratings but do not check them."""
    patch = patch or pytest.MonkeyPatch().setattr
    patch("arena.analysis.judge._FOR_A_RATING", 1)
    patch("arena.analysis.judge._WORLDS", 40)
    patch("arena.analysis.judge._FEWEST_WORLDS", 3)
    patch("arena.analysis.judge._MORE_WORLDS", (12,))
    patch("arena.analysis.reasons._WORLDS", 24)
    patch("arena.analysis.reasons._WORLDS_FOR_A_HOPE", 24)
    patch("arena.analysis.throw_reasons._PEGGING_WORLDS", 10)
    patch("arena.league.view._ROLLED_OUT_IN_ALL", 1)
    patch("arena.league.view._LEAST_SHARE", 1 / 100)


def uncompiled(function, *args):
    """What a test file's own function returns in a process that loads nothing compiled."""
    code = """if 1:
        import pickle, runpy, sys
        file, name, args = pickle.load(sys.stdin.buffer)
        found = runpy.run_path(file)[name](*args)
        files = (getattr(module, "__file__", None) or "" for module in list(sys.modules.values()))
        assert not [file for file in files if file.endswith(".so") and "/bots/" in file]
        pickle.dump(found, sys.stdout.buffer)
    """
    call = pickle.dumps((function.__code__.co_filename, function.__name__, args))
    env = os.environ | {"ARENA_PLAIN": "1", "PYTHONPATH": str(ROOT / "tests")}
    return pickle.loads(subprocess.check_output([sys.executable, "-c", code], input=call, env=env))
