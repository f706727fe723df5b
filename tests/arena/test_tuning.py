"""The tuner: its search on made-up results, and the command on real bots."""

import random
import re
from pathlib import Path

import pytest

from arena.config.settings import read_setting
from arena.stats.headlines import FINISHED
from arena.stats.tally import Tally
from arena.stats.tuning import judge_tuning
from arena.tournament.formats.tune import TuneFormat
from referee.cribbage.rules import Rules
from referee.formats.log import GameRecord, new_header
from referee.match.settings import BotSpec, MatchSettings
from support import as_folder, bot_files, start, wait_for

pytestmark = pytest.mark.usefixtures("no_strays")


def simulated(strength, *ranges, games=20_000, seed=1):
    """A tuning in which a bot's win rate against the opponent is a function of its variables."""
    rng, results = random.Random(seed), {}
    bots = BotSpec("it", ["it"], "."), BotSpec("other", ["other"], ".")
    format = TuneFormat(*bots, list(map(read_setting, ranges)), MatchSettings(), games, str(seed))
    while due := [each for each in format.next_matches(results) if each.log not in results]:
        for pairing in due:
            names = [bot.name for bot in pairing.bots]
            first, second = (
                0.5
                if bot.name == "other"
                else strength(**{k: float(v) for k, v in bot.env.items()})
                for bot in pairing.bots
            )
            header = new_header(names, Rules(), 0)
            header.trial = pairing.trial
            results[pairing.log] = tally = Tally(Path(pairing.log), header)
            for game in range(pairing.games):
                seats = names[:: -1 if game % 2 else 1]
                winner = seats.index(names[rng.random() > 0.5 + first - second])
                scores = [100 + 21 * (seat == winner) for seat in (0, 1)]
                tally.add(GameRecord(game + 1, game // 2 + 1, seats, b"[]", scores, winner))
    return judge_tuning(["it", "other"], format.settings, results.values(), [], FINISHED)


def test_the_search_finds_a_peak_a_bound_and_a_setting_that_does_nothing():
    def strength(PEAK=0, MORE=0, IDLE=0):
        return 0.6 - 0.1 * (PEAK - 1.5) ** 2 + 0.05 * (MORE - 3)

    tuning = simulated(strength, "PEAK=0.0..2.0", "MORE=0..3", "IDLE=0.0..1.0", games=60_000)
    assert (tuning.best["PEAK"], tuning.best["MORE"]) == (pytest.approx(1.5, abs=0.25), 3)
    assert isinstance(tuning.best["MORE"], int)
    assert (tuning.no_effect, tuning.at_bound) == (["IDLE"], ["MORE"])
    assert tuning.gain_ci[0] < strength(**tuning.best) - strength() < tuning.gain_ci[1]
    assert tuning.found_a_gain
    assert 59_990 < tuning.games <= 60_000


def test_one_setting_alone_can_be_tuned():
    tuning = simulated(lambda MORE=0: 0.3 + 0.4 * MORE, "MORE=0.0..1.0", games=4000)
    assert (tuning.best["MORE"] > 0.7, tuning.found_a_gain) == (True, True)


def test_settings_that_do_nothing_seldom_give_a_gain():
    tunings = [simulated(lambda **_: 0.5, "A=0..9", games=1000, seed=n) for n in range(100)]
    headlines = [tuning.headline for tuning in tunings]
    assert headlines.count("The tuning found no gain") >= 90  # either error is due 2.5 times
    assert sum(tuning.is_worse for tuning in tunings) <= 5


@pytest.mark.parametrize(
    ("ranges", "words"),
    [
        (["A=5..1"], "wrong way round: write A=1..5"),
        (["A=1..1"], "from low to high"),
        (["A=0,5"], "must be NAME=LOW..HIGH"),
        (["A=0..1", "A=0..2"], "two ranges"),
    ],
)
def test_a_bad_range_is_refused_before_play(arena, ranges, words):
    flags = "--against", "greedy", "--games", 1000
    assert words in arena("tune", "random", *ranges, *flags, status=2).err
    assert not Path("runs").exists()


@pytest.fixture
def command():
    """The tuning of a bot that dies at its start if A is above 0.6, and whose A sways its play."""
    files = bot_files()
    files["bot.py"] = (
        'import os\nA = float(os.environ.get("A", 0))\nassert A <= 0.6, "too high"\n'
        + files["bot.py"].replace('"random"]) % len(legal)', '"random"]) % (1 + (A > 0.3)) - 1')
    )
    as_folder("mine", files), as_folder("other", bot_files())
    flags = "--against", "other", "--games", 600, "--target", 31, "--seed", 1
    return "tune", "mine", "A=0.0..1.0", *flags


def test_a_candidate_that_crashes_loses_and_the_search_goes_on(arena, command):
    tuning = arena(*command, "--out", "run", "--json").json
    candidates = [each for g in tuning["generations"] for each in g["candidates"]]
    crashed = [each for each in candidates if each["values"]["A"] > 0.6]
    assert crashed == [each for each in candidates if each["failure"]] != []
    assert {each["win_rate"] for each in crashed} == {0}
    assert tuning["best"]["A"] <= 0.6
    assert tuning["gain_ci"][0] <= tuning["gain"] <= tuning["gain_ci"][1]
    shown = arena("standings", "run").out
    assert "forfeited games" in shown
    assert "env:" not in shown  # since it found no gain
    assert re.search(r"Keep your own settings.*takes about [\d,]+ games", " ".join(shown.split()))
    arena("report", "run")
    assert "The path of A" in Path("run/report.html").read_text()


@pytest.mark.slow
def test_a_tuning_that_is_killed_and_resumed_ends_with_the_same_settings(arena, command):
    whole = arena(*command, "--json").json
    with start(*command, "--out", "run", "--jobs", 2) as process:
        wait_for(lambda: list(Path("run").glob("generation-03-*")))
        process.kill()
    assert not Path("run/last.jsonl").exists()
    resumed = arena("resume", "run", "--json").json
    for key in ("best", "gain", "gain_ci", "games"):
        assert resumed[key] == whole[key]
