"""Sweeps, shared cards, comparisons and exports."""

import json
import random
import shutil
from collections import Counter
from pathlib import Path

import pytest

from arena.stats.intervals import elo
from arena.stats.standings import summarise
from arena.stats.tally import Tally
from arena.store.logfile import LogFile, open_log
from bots.house import house_bot
from bots.house.greedy import Greedy
from bots.kit import parse_request
from referee.cribbage.rules import Rules
from referee.formats.log import GameRecord, new_header
from support import as_folder, write_config, write_log

pytestmark = pytest.mark.usefixtures("no_strays")
TUNABLE = """
import os
from bots.house.greedy import Greedy
from bots.kit import run

class Tunable(Greedy):
    def discard(self, request):
        lazy = os.environ.get("LAZY", "1") == "1"
        return request.hand[:request.throw] if lazy else super().discard(request)
run(Tunable)
"""


@pytest.fixture
def tunable():
    return as_folder("mine", {"bot.yaml": "run: '{python} bot.py'", "bot.py": TUNABLE})


def test_candidates_meet_only_the_others_and_those_that_play_alike_tie(arena, tunable):
    sweep = {"dir": "mine", "sweep": {"LAZY": [1, 0], "IDLE": ["a", "b"]}}
    shown = arena("run", write_config([sweep, "random"], games=40), "--out", "run").out
    assert shown.startswith("mine LAZY=0 IDLE=a leads, but it is too close to call")
    assert "Head to head" not in shown
    figures = arena("resume", "run", "--games", 200, "--json").json
    assert figures == arena("standings", "run", "--json").json
    assert [match["bots"][1] for match in figures["matches"]] == ["random"] * 4
    best, twin, worse, its_twin = figures["sweep"]
    assert (best["bot"], twin["bot"]) == ("mine LAZY=0 IDLE=a", "mine LAZY=0 IDLE=b")
    assert (twin["win_rate"], twin["gap"]) == (best["win_rate"], 0)
    assert worse["gap"] == its_twin["gap"] == pytest.approx(worse["win_rate"] - best["win_rate"])
    assert worse["gap_ci"][0] < worse["gap"] < worse["gap_ci"][1] < 0
    (_, lazy), (_, idle) = figures["effects"]["LAZY"], figures["effects"]["IDLE"]
    assert (lazy["bot"], lazy["gap"], idle["gap"]) == ("LAZY=1", pytest.approx(worse["gap"]), 0)
    arena("report", "run")
    assert "finishes first" not in Path("run/report.html").read_text()
    assert "needs 1 more" in arena("run", write_config([sweep]), status=2).err


def shared_match(rng, bots, luck, skill):
    """A round's result is mostly its cards' `luck`, which every match shares."""
    header = new_header(bots, Rules(), 0)
    header.cards = "same"
    tally = Tally(Path(*bots), header)
    for number, cards in enumerate(luck, 1):
        for seat, seats in enumerate((bots, bots[::-1])):
            draw = cards[seat] if rng.random() < 0.8 else rng.random()
            winner = seat if draw < skill else 1 - seat
            scores = [100 + 21 * (each == winner) for each in (0, 1)]
            points = [(1, 3, int(20 * cards[0]), 4, 1, 2, 8)] * 2
            tally.add(GameRecord(2 * number + seat, number, seats, b"[]", scores, winner, points))
    return tally


def test_intervals_on_shared_cards_cover_the_truth_about_95_times_in_100():
    rng, covered, trials = random.Random(1), Counter(), 300
    skills = {"good": 0.6, "poor": 0.48}
    for _ in range(trials):
        luck = [(rng.random(), rng.random()) for _ in range(120)]
        tallies = [shared_match(rng, [a, b], luck, skills[a]) for a in skills for b in "xy"]
        found = summarise(tallies, candidates={bot: {} for bot in skills})
        row = next(row for row in found.standings if row.bot == "good")
        for name, (low, high), truth in (
            ("gap", found.sweep[1].gap_ci, -0.12),
            ("win rate", row.win_rate_ci, 0.6),
            ("elo", row.elo_ci, elo(0.6) - (elo(0.6) + elo(0.48)) / 4),
            ("hand", row.points_per_deal_ci.dealer_hand, 9.5),
        ):
            covered[name] += low <= truth <= high
    assert all(0.915 < times / trials < 0.985 for times in covered.values()), covered


def test_a_run_needs_no_config_and_flags_set_the_rules(arena):
    flags = "--players", 4, "--target", 15, "--move-time", "3s"
    arena("run", "--bot", "greedy", "--bot", "random", "--games", 2, "--out", "run", *flags)
    arena("duel", "greedy", "random", "--max-games", 2, "--out", "duel", *flags, status=1)
    for header in (open_log(Path(folder)).header for folder in ("run", "duel")):
        assert (header.rules, header.move_ms) == (Rules(4, 15), 3000)
    assert "each with --bot" in arena("run", "--bot", "greedy", status=2).err
    arena("duel", "greedy", "random", "--players", 3, status=2)


def test_a_comparison_finds_just_the_differences_that_there_are(arena, tunable):
    same = arena("compare", "greedy", "greedy", "--games", 5, "--players", 3, "--json").json
    assert (same["differ"], same["unanswered"], same["decisions"] > 200) == (0, 0, True)
    found = arena("compare", "greedy", "mine", "--games", 5, "--json").json
    assert found["differ"] == found["throws"]["differ"] > 20
    assert found["throws"]["favour"][0] > 5 * found["throws"]["favour"][1]
    worst = found["differences"][0]
    assert list(Greedy().discard(parse_request(worst["request"]))) == worst["moves"][0]
    assert "cannot play" in arena("compare", "greedy", "false", status=1).err


def test_an_exported_request_gets_the_exported_move(arena):
    bots = {name: house_bot(name) for name in ("expert", "random")}
    log = write_log("log.jsonl", bots, 4, players=4)
    shutil.copy(log, "copy.jsonl")
    arena("export", log, "copy.jsonl", "--out", "all.jsonl")
    examples = [json.loads(line) for line in Path("all.jsonl").read_text().splitlines()]
    winners = {game.game: game.seats[game.winner] for game in LogFile(log).games()}
    for example in examples:
        (move,) = bots[example["bot"]].batch([parse_request(example["request"])])
        assert example["move"] == ([move] if isinstance(move, str) else list(move))
        assert example["won"] == (example["bot"] == winners[example["game"]])
    assert len(examples) == len({example["request"] for example in examples})
    own = arena("export", log, "--bot", "EXPERT", "--out", "-").out.splitlines()
    assert len(own) == sum(example["bot"] == "expert" for example in examples) > 100
    assert "not overwritten" in arena("export", log, "--out", "copy.jsonl", status=2).err
