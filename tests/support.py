"""What many tests share."""

import contextlib
import json
import os
import re
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

from arena._run import matchlog
from bots.kit import parse_request
from referee._cards import DECK, in_order
from referee._deck import match_key
from referee._entrant import Entrant
from referee._log import encode, new_header
from referee._rounds import round_size, tables
from referee._rules import Cards, Game, Rules

ROOT = Path(__file__).parent.parent
FIXTURES = ROOT / "tests" / "fixtures"
ARENA = [sys.executable, "-m", "arena"]


def need(found, what):
    """Skip without an optional tool, except in CI, which installs them all."""
    if not found:
        (pytest.fail if os.environ.get("ARENA_TEST_ALL") else pytest.skip)(
            f"{what} is not installed"
        )


def script_bot(habit="", name=None, **more):
    """The small bot of `fixtures/bot.py`, with one of its bad habits."""
    run = [sys.executable, "-S", "-E", str(FIXTURES / "bot.py"), *habit.split()]
    return Entrant(name or habit or "plain", run, str(FIXTURES), **more)


def write_config(bots, path="run.yaml", **keys):
    entries = [b if isinstance(b, str | dict) else {"name": b.name, "run": b.run} for b in bots]
    Path(path).write_text(json.dumps({"seed": 1, "games": 4, **keys, "bots": entries}, indent=1))
    return path


def games_in(folder):
    """Each log's lines as objects, leaving out the count of restarts, which batching changes."""
    logs = {}
    for log in sorted(Path(folder).glob("*.jsonl")):
        logs[log.name] = [json.loads(line) for line in log.read_text().splitlines()[1:]]
        for game in logs[log.name]:
            game.pop("restarts", None)
    return logs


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
            found += [process] * ("arena._run.worker" in process.cmdline())
    return found


def start(*args, **options):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    return subprocess.Popen([*ARENA, *map(str, args)], **pipes | options)


def fenced(document, language):
    return re.findall(rf"^```{language}\n(.*?)^```", (ROOT / document).read_text(), re.S | re.M)


def staged(hands, starter, *, dealer=1, scores=None, target=121, watch=None, **options):
    """A game whose first deal has these four-card hands, at the start of the play."""
    rules = Rules(len(hands), target)
    kept = [hand.split() for hand in hands]
    spare = [card for card in DECK if card != starter and all(card not in hand for hand in kept)]
    thrown = [[spare.pop() for _ in range(rules.hand_size - 4)] for _ in hands]
    dealt = [in_order(hand + throw) for hand, throw in zip(kept, thrown, strict=True)]
    cards = Cards(dealt, starter, spare.pop() if len(hands) == 3 else None)
    game = Game(rules, dealer, lambda _: cards, watch=watch, **options)
    game.scores[:] = scores or game.scores
    game.start()
    for _ in hands:
        game.throw(thrown[game.turn])
    return game


def random_move(game, chance):
    hand = game.deal.hands[game.turn]
    return [chance.choice(game.legal)] if game.legal else chance.sample(hand, len(hand) - 4)


def finish(table, chance):
    while table.game.winner is None:
        table.move(random_move(table.game, chance))
    return table


def write_log(path, movers, games, players=2, target=121):
    """A log played in this process. `movers` maps each name to a kit bot."""
    rules, names = Rules(players, target), list(movers)
    rounds = range(1, games // round_size(players) + 1)
    played = list(tables(rules, names, match_key("test", names), rounds))
    for table in played:
        while table.game.winner is None:
            request = parse_request(table.request(), target)
            (move,) = movers[table.seats[table.game.turn]].batch([request])
            table.move([move] if isinstance(move, str) else move, getattr(request, "comment", ""))
    matchlog.append(
        Path(path), new_header(names, rules, 2000), [encode(t.record()) for t in played]
    )
    return Path(path)


def damaged(data, chance):
    """`data` with a few bytes changed, dropped or repeated, or replaced by noise."""
    if chance.random() < 0.1:
        return chance.randbytes(chance.randrange(80))
    data = bytearray(data)
    for _ in range(chance.randint(1, 3)):
        at = chance.randrange(len(data) + 1)
        pieces = [b"", chance.randbytes(1), data[at : at + 9], b"null", b"-", b"9" * 30, b"\n"]
        pieces.append(bytes([chance.choice(b"0123456789[]{}:,\"'&*!# \tAKTCS")]))
        data[at : at + chance.choice((0, 1, 1, 4))] = chance.choice(pieces)
    return bytes(data)
