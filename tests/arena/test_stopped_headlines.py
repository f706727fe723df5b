"""Each format is stopped at every point, and its headline says just what it knows."""

import random
import re
import shutil
from pathlib import Path

import pytest

from arena.config.config import Config
from arena.config.inplace import from_arguments
from arena.config.settings import read_setting
from arena.stats.duel import judge_duel
from arena.stats.reading import standings_of_run
from arena.stats.sequential import SequentialTest
from arena.stats.tally import Tally
from arena.tournament.planning import format_of, make_plan
from arena.ui.wording.results import how_to_enter
from referee.cribbage.rules import Rules
from referee.formats.log import FaultRecord, GameRecord, new_header
from referee.match.settings import BotSpec
from support import games_in, outcomes, script_bot, write_config

BEST = re.compile("finishes first|is best|highest rating|is stronger|is no worse|settings gain")
POINTS = [(0,) * 7] * 2


def bots(*names):
    return [BotSpec(name, ["x"], ".", env=dict(re.findall(r"(\w+)=(\S+)", name))) for name in names]


NOISES = ["m NOISE=0.3", "m NOISE=0.15", "m NOISE=0"]
GRID = [f"{noise} IDLE={idle}" for noise in NOISES[::2] for idle in "12"]
CONFIGS = {
    "round robin": Config(bots(*NOISES), 40),
    "gauntlet": Config(bots("other", *NOISES), 40, gauntlet=["other"]),
    "sweep": Config(bots(*NOISES, "other"), 40, shared=True, candidates=NOISES),
    "grid": Config(bots(*GRID, "other"), 60, shared=True, candidates=GRID),
    "tuning": Config(bots("m", "other"), 200, tuned=[read_setting("NOISE=0.4..0.45")]),
}


def play_round(tally, pairing, rng, out=None):
    first, second = (
        float(bot.env.get("NOISE", 0.2 * (bot.name == "other"))) for bot in pairing.bots
    )
    for seats in (pairing.names, pairing.names[::-1]):
        winner = seats.index(pairing.names[rng.random() > 0.5 + second - first])
        fault = FaultRecord(seats.index(out), "crash", out=True) if out in seats else None
        winner = 1 - fault.seat if fault else winner
        scores = [100 + 21 * (seat == winner) for seat in (0, 1)]
        number = tally.games + 1
        tally.add(
            GameRecord(number, (number + 1) // 2, seats, b"[]", scores, winner, POINTS, fault=fault)
        )
    tally.flush()


def stops_of(config, seed, out=None):
    """The standings after each round, with the matches still wanted, in a random order."""
    rng, plan, results = random.Random(seed), make_plan(config), {}
    format = format_of(plan)
    while True:
        pairings = format.next_matches(results)
        for pairing in pairings:
            header = new_header(pairing.names, Rules(), 0)
            header.trial, header.cards = pairing.trial, "shared" if config.shared else None
            results.setdefault(pairing.log, Tally(Path(pairing.log), header))
        due = [each for each in pairings if results[each.log].games < each.games]
        yield standings_of_run(plan, list(results.values()), []), due, results
        if not due:
            return
        pairing = rng.choice(due[:2])
        play_round(results[pairing.log], pairing, rng, out)


@pytest.mark.parametrize("name", CONFIGS)
@pytest.mark.parametrize("out", [None, "m NOISE=0.3"])
def test_no_headline_names_a_best_too_soon_or_hides_a_bot_that_was_out(name, out):
    for standings, due, results in stops_of(CONFIGS[name], 1, out):
        text = standings.headline
        assert text.startswith(("Unfinished", "No games")) == bool(due)
        assert not (due and BEST.search(text))
        if any(not results[each.log].games for each in due):
            assert "leads" not in text
        was_out = any(row.bot == out for row in standings.standings)
        assert (f"{out} was out" in text) == was_out


def finished(name):
    *_, (standings, _, _) = stops_of(CONFIGS[name], 1)
    return standings


def test_a_finished_run_says_what_it_found_with_its_sign():
    assert finished("sweep").headline.startswith("m NOISE=0 ")
    assert finished("grid").headline == (
        "NOISE=0 is best on average, and the games show no best value of IDLE"
    )
    tuning = finished("tuning")
    assert re.fullmatch(r"The tuned settings are worse, by .* keep yours", tuning.headline)
    assert (tuning.no_effect, how_to_enter(tuning)) == ([], [])


@pytest.mark.parametrize("no_worse", [False, True])
def test_a_duel_that_is_stopped_anywhere_claims_only_its_verdict(no_worse):
    (pairing,) = format_of(make_plan(Config(bots(*NOISES[:2]), 400))).next_matches({})
    rng, tally = random.Random(1), Tally(Path(), new_header(pairing.names, Rules(), 0))
    test = SequentialTest(10, pairing.names[0], no_worse)
    while not test.decided:
        wins = tally.sums().totals[1]
        play_round(tally, pairing, rng)
        test.add(tally.sums().totals[1] - wins)
        assert judge_duel(tally, test).headline.startswith("It is undecided") != test.decided
    assert re.search("is worse|is not stronger", judge_duel(tally, test).headline)


def test_a_duel_says_everywhere_that_a_bot_was_out(arena):
    crasher = " ".join(script_bot("crashes single").run)
    arena("duel", "{name: frail, run: " + crasher + "}", "random", "--out", "o", status=1)
    shutil.copy("o/frail-vs-random.jsonl", "copy.jsonl")
    for paths in (["o"], ["copy.jsonl"], ["copy.jsonl", "o"]):
        figures = arena("standings", *paths, "--json").json
        assert figures["verdict"] == "undecided"
        assert figures["headline"].endswith("; frail was out after too many faults")
    arena("report", "o")
    assert "frail was out" in re.search("<h1>.*</h1>", Path("o/report.html").read_text())[0]


def test_a_leader_that_has_not_met_every_other_is_said_not_to_have(arena):
    outcomes("a", "b", 0, 0, 50), outcomes("b", "c", 0, 0, 50)
    assert "has not met every other" in arena("standings", ".", "--json").json["headline"]


def test_a_module_is_named_after_itself_and_keeps_the_cards_of_its_interpreter(arena):
    command = "{python} -m bots.examples.ismcts"
    assert [bot.name for bot in from_arguments([command, "python3 -m a.b x", "python3 -m c"])] == [
        "ismcts",
        "b-x",
        "c",
    ]
    Path("mybot.py").write_text(
        "from bots.house.random import Random\nfrom bots.kit import run\nrun(Random)"
    )
    deals = []
    for entry in ("{python} -m mybot", {"name": "python", "run": "{python} -m mybot"}):
        arena("run", write_config([entry, "greedy"], games=2), "--out", len(deals))
        ((log, games),) = games_in(str(len(deals))).items()
        deals.append((log, [game["deals"] for game in games]))
    assert [log for log, _ in deals] == ["mybot-vs-greedy.jsonl", "python-vs-greedy.jsonl"]
    assert deals[0][1] == deals[1][1]
