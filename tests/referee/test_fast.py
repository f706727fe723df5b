"""The compiled code gives what the rule book gives, byte for byte."""

import contextlib
import itertools
import os
import random
import shutil
import subprocess
import sys
from itertools import combinations, product
from statistics import fmean

import msgspec
import pytest

from bots.kit import fields, helpers, views
from referee.cribbage import scoring
from referee.cribbage.cards import DECK, without
from referee.cribbage.game import Game
from referee.cribbage.rules import Rules
from referee.fast import COMPILED, logged_decisions, new_engine, new_line_reader
from referee.formats.faults import Fault, Timeout
from referee.formats.log import GameRecord, encode_lines
from referee.formats.replies import LineReader, Ready, Replies
from referee.match.driver import Driver
from referee.match.engine import PlainEngine
from referee.match.player import PlayerState
from referee.match.replay import Replay
from referee.match.rounds import MatchSpec
from referee.match.table import set_tables
from support import ARENA, ROOT, at_table, damaged, need, uncompiled

GAMES = int(os.environ.get("ARENA_TEST_DIFFERENTIAL", 600))


@pytest.fixture(autouse=True)
def compiled():
    need(COMPILED, "the compiled engine")


def reply_to(line, rng, risk):
    """A lawful reply, which at some `risk` is oddly spelt, illegal or damaged."""
    verb, token = line.split(" ", 2)[:2]
    cards = fields.list_field(line, " legal=" if verb == "play" else " hand=")
    move = rng.sample(cards, 1 if verb == "play" else len(cards) - 4)
    reply = f"{verb} {' '.join(move)} {token}\n"
    if rng.random() > risk:
        return reply.encode()
    return rng.choice(
        [
            *[reply.lower().encode(), reply.replace("\n", "\r\n").encode()] * 4,
            *[f'# "\u2660\\ {rng.random()}\n\n{reply}'.encode()] * 8,
            *[f" {verb}  {','.join(move).replace('T', '10')} x=y {token}\n".encode()] * 4,
            f"{verb} {' '.join(rng.choices(DECK, k=len(move)))} {token}\n".encode(),
            f"{verb} {' '.join(rng.choices(cards, k=rng.randrange(9)))} {token}\n".encode(),
            f"{verb} {' '.join(move)}\n".encode(),
            damaged(reply.encode(), rng),
        ]
    )


def play_on_both(seed):
    """Gives the rules and the records, once both engines have agreed on every batch."""
    rng = random.Random(seed)
    rules = Rules(rng.choice((2, 2, 3, 4)), rng.choice((1, 2, 15, 61, 121, 121, 121, 121, 1000)))
    spec = MatchSpec(rules, ["a", 'b"', "\u00e9"][: rules.sides], rng.randbytes(32))
    first, risk = 1 + 6 * rng.choice((0, 7, 10**14)), rng.choice((0, 0.01, 0.05, 0.3))
    numbers = range(first, first + (6 if rules.target == 1000 else 30))
    greetings = {
        bot_seat: Ready(rng.choice((1, 9)), rng.random() < 0.5) for bot_seat in spec.bot_seats
    }
    plain, fast = (
        Driver(engine, {bot_seat: PlayerState(ready) for bot_seat, ready in greetings.items()})
        for engine in (PlainEngine(set_tables(spec, numbers)), new_engine(spec, numbers))
    )
    for batch, twin in zip(plain.batches(), fast.batches(), strict=True):
        assert batch == twin
        data = b"".join(reply_to(line, rng, risk) for line in batch.requests.splitlines())
        seconds = rng.random()
        for driver, reader in ((plain, LineReader()), (fast, new_line_reader())) if data else ():
            replies = Replies(seconds=seconds)
            try:
                reader.read(data, replies, len(batch.games))
            except Fault as fault:
                replies.fault = fault
            if len(replies.lines) < len(batch.games):
                replies.fault = replies.fault or Fault(Timeout.SILENT, "late")
            driver.take_replies(batch, replies)
    assert encode_lines(plain.records) == encode_lines(fast.records)
    assert plain.faults == fast.faults
    return rules, fast.records


@pytest.mark.parametrize("half", [0, 1])
def test_both_engines_give_the_same_requests_results_faults_and_logs(half):
    games, kinds = 0, set()
    for seed in itertools.count(half, 2):
        _, records = play_on_both(seed)
        kinds |= {record.fault and record.fault.kind for record in records}
        if (games := games + len(records)) >= GAMES / 2:
            break
    assert kinds >= {None, "illegal", "malformed"}


@pytest.mark.parametrize("crib", [False, True])
def test_both_scorers_agree_on_every_hand_and_starter(crib):
    """A few starters stand for all, unless the long test is asked for."""
    starters = DECK if GAMES > 10_000 else [DECK[4 * n + n % 4] for n in range(2 * crib, 13, 4)]
    for starter in starters:
        for hand in combinations(without(DECK, [starter]), 4):
            if helpers.show_points(hand, starter, crib) != scoring.show_points(hand, starter, crib):
                pytest.fail(f"{hand} {starter}")


def outcome(function, *args):
    try:
        return function(*args)
    except Exception as error:
        return repr(error)


def helpers_outcomes(seed):
    rng, found = random.Random(seed), []
    for _ in range(1500):
        pool = rng.choice(
            (DECK, DECK[:20], DECK[::4], DECK[36:], [*DECK[:9], "5h", "", 5, "\u2660H"])
        )
        cards = rng.choice((list, tuple))(rng.choices(pool, k=rng.choice((4, 4, 4, 0, 1, 3, 7))))
        others = rng.sample(pool, rng.choice((0, 1, 2, 2, 9)))
        last = rng.choice(pool)
        found += [
            (outcome(helpers.show_points, cards, last), outcome(scoring.show_points, cards, last)),
            (
                outcome(helpers.pegging_points, cards, last),
                outcome(scoring.play_points, [*cards, last]),
            ),
            (outcome(helpers.mean_show, cards, others), outcome(mean_by_the_rules, cards, others)),
        ]
    return found


def mean_by_the_rules(kept, thrown):
    starters = without(DECK, [*kept, *thrown])
    return fmean([scoring.show_points(tuple(kept), starter) for starter in starters])


def test_the_kits_helpers_agree_with_the_rule_book_whatever_they_are_given(seed=1):
    assert [pair for pair in helpers_outcomes(seed) if pair[0] != pair[1]] == []


def test_the_kits_helpers_agree_with_it_uncompiled_too():
    assert [pair for pair in uncompiled(helpers_outcomes, 2) if pair[0] != pair[1]] == []


def test_logged_decisions_are_the_replays_from_sound_and_damaged_records(seed=1):
    def by_the_rule_book(rules, record):
        return list(Replay(rules, record).decisions())

    rng, compared = random.Random(seed), 0
    while compared < 300:
        rules, records = play_on_both(rng.random())
        for line in encode_lines(records).splitlines() * 3:
            line = damaged(line, rng) if rng.random() < 0.7 else line
            with contextlib.suppress(ValueError, msgspec.DecodeError):
                record = msgspec.json.decode(line, type=GameRecord)
                expected = outcome(by_the_rule_book, rules, record)
                assert outcome(logged_decisions, rules, record) == expected
                compared += 1


def read_from_lines(seed):
    rng, lines, found = random.Random(seed), [], []
    table = at_table(Game(Rules(2 + seed % 3), seed=seed))
    while table.game.winner is None:
        lines.append(table.request())
        view = table.game.view(table.game.turn)
        assert views.read_view(bool(view.thrown), lines[-1], 121) == view
        table.move(rng.choice(table.game.legal_moves()))
    readers = fields.text_field, fields.number_field, fields.list_field, fields.played_field
    for line in lines * 10:
        line = damaged(line.encode(), rng).decode("latin-1") if rng.random() < 0.9 else line
        keys = " hand=", " history=", " pile=", " random="
        for read, key in product((*readers, fields.optional_field), keys):
            found.append(outcome(read, line, key))
        target = rng.choice((121, 121, 61, 0))
        found.append(outcome(views.read_view, line.startswith("play"), line, target))
    return found


@pytest.mark.parametrize("seed", [0, 1, 2])
def test_fields_and_views_are_read_alike_from_sound_and_damaged_lines(seed):
    found = read_from_lines(seed)
    errors = [each for each in found if isinstance(each, str) and "Error(" in each]
    assert {error.partition("(")[0] for error in errors} <= {"ValueError", "CardError"}
    assert found == uncompiled(read_from_lines, seed)


def test_the_engine_in_use_is_named_and_a_stale_build_is_not_used():
    def engine(**env):
        said = subprocess.check_output([*ARENA, "--version"], env=os.environ | env, text=True)
        return said.split()[-1]

    assert (engine(), engine(ARENA_PLAIN="1")) == ("compiled", "plain")
    for package in ("referee", "bots"):
        shutil.copytree(ROOT / package, package)
    assert engine() == "compiled"
    with open("bots/champion/__init__.py", "a") as source:
        source.write("# which is not compiled\n")
    assert engine() == "compiled"
    with open("bots/kit/helpers.py", "a") as source:
        source.write("print('the edited source runs')\n")
    assert engine() == "plain"
    said = subprocess.check_output([sys.executable, "-c", "import bots.kit"], text=True)
    assert said == "the edited source runs\n"
