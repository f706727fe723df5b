"""A run has one headline and one ranking, wherever they are read and whatever they come from."""

import random
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from arena.stats.duel import judge_duel
from arena.stats.reading import read_results
from arena.stats.sequential import SequentialTest
from browsers import browser_page, cut_numbers, visit
from support import (
    ARENA,
    as_folder,
    bot_files,
    league_config,
    outcomes,
    write_config,
)

LAZY = """
import os
from bots.house.greedy import Greedy
from bots.kit import run

class Lazy(Greedy):
    def discard(self, request):
        is_lazy = request.random % 100 < int(os.environ.get("LAZY", 90))
        return request.hand[:2] if is_lazy else super().discard(request)
run(Lazy)
"""
SWEEP = {"dir": "mine", "sweep": {"LAZY": [0, 100]}}


@pytest.fixture(scope="module")
def page():
    with browser_page() as page:
        yield page


def in_one_line(text):
    return " ".join(text.split())


def headline_everywhere(arena, page, *paths):
    """The JSON's, once it has been found in the terminal and on the page too."""
    figures = arena("standings", *paths, "--json").json
    assert in_one_line(arena("standings", *paths).out).startswith(f"{figures['headline']}.")
    arena("report", *paths, "--out", "report.html")
    visit(page, "report.html")
    assert page.inner_text("h1") == figures["headline"]
    if caveat := figures.get("caveat"):
        assert caveat in page.inner_text("section:has(#standings)")
        assert caveat in in_one_line(arena("standings", *paths).out)
    if places := page.locator("#standings .place").all_inner_texts():
        marked = [row["apart_from_next"] is False for row in figures["standings"]]
        assert ["≈" in place for place in places] == marked
    return figures["headline"]


@pytest.mark.parametrize(
    ("command", "headline"),
    [
        ("run --bot greedy --bot random --games 20", "greedy finishes first"),
        ("run gauntlet.yaml", "expert finishes first"),
        ("run sweep.yaml", "mine LAZY=0 is best"),
        ("tune mine LAZY=0..100 --against greedy --games 600", "The tuned settings gain .*"),
        ("duel greedy random --margin 10", "greedy is stronger than random"),
        ("duel random greedy --margin 10", "random is weaker than greedy"),
        ("duel greedy random --no-worse --margin 10", "greedy is no worse than random, .*"),
        ("duel random greedy --no-worse --margin 10", "random is worse than greedy"),
        ("duel greedy random --max-games 30", "It is undecided whether greedy is stronger .*"),
    ],
)
def test_a_run_has_one_headline_from_its_folder_and_its_logs(arena, page, command, headline):
    as_folder("mine", {"bot.yaml": "run: '{python} bot.py'", "bot.py": LAZY})
    write_config(["expert", "mine", "random"], "gauntlet.yaml", games=40, gauntlet=["expert"])
    write_config([SWEEP, "greedy"], "sweep.yaml", games=60)
    played = arena(*command.split(), "--seed", 1, "--out", "o", status=None).out
    found = arena("resume", "o", "--json", status=None).json["headline"]
    assert re.fullmatch(headline, found)
    assert found in in_one_line(played)
    logs = sorted(Path("o").glob("*.jsonl"))
    assert headline_everywhere(arena, page, "o") == headline_everywhere(arena, page, *logs) == found
    assert cut_numbers(page) == []
    if command.startswith("duel"):
        assert headline_everywhere(arena, page, shutil.copy(logs[0], "sent.jsonl")) == found


def test_a_league_has_one_headline_and_its_pages_cut_no_number(arena, page):
    config = league_config(["entries/*", "greedy"], games=60, rules={"target": 61})
    for note in ("first", "second"):
        as_folder("entries/a-name-that-is-too-long-for-a-phone", bot_files(note=note))
        played = arena("league", config, "--out", "league").out
    assert headline_everywhere(arena, page, "league") == "greedy is in front"
    assert played.startswith("greedy is in front.")
    visit(page, "league/site/index.html")
    assert "greedy is in front." in page.inner_text("header")
    for file in Path("league/site").rglob("*.html"):
        visit(page, file)
        assert cut_numbers(page) == [], file


def test_a_duels_log_that_lacks_its_terms_takes_them_from_the_plan_beside_it(arena):
    arena("duel", "greedy", "random", "--max-games", 30, "--out", "o", status=1)
    (log,) = Path("o").glob("*.jsonl")
    text, changes = re.subn(r',"duel":\{.*?\}', "", log.read_text())
    log.write_text(text)
    Path("o/moves.jsonl").write_text("{}")
    assert (changes, arena("standings", log, "--json").json["verdict"]) == (1, "undecided")


@pytest.mark.parametrize(
    ("rounds", "no_worse", "verdict", "apart", "note"),
    [
        ((0, 0, 15), False, "undecided", True, "The intervals put a ahead. But they hold only"),
        ((3, 5, 4), False, "undecided", False, None),
        ((0, 0, 200), False, "stronger", True, None),
        ((200, 0, 0), False, "not stronger", True, None),
        ((15, 300, 0), True, "no worse", True, "The intervals put b ahead. The verdict says only"),
        ((0, 300, 15), False, "not stronger", True, "The intervals put a ahead"),
    ],
)
def test_a_duels_standings_agree_with_its_verdict_or_say_why(
    rounds, no_worse, verdict, apart, note
):
    outcomes("a", "b", *rounds)
    test = SequentialTest(2 if verdict == "undecided" else 10, "a", no_worse)
    for wins in (1, 0, 2):
        for _ in range(rounds[wins]):
            test.add(wins)
    duel = judge_duel(read_results([Path("a-b.jsonl")]).tallies[0], test)
    assert (duel.verdict, duel.standings[0].apart_from_next) == (verdict, apart)
    assert duel.caveat.startswith(note) if note else duel.caveat is None


def test_the_figure_that_ranks_comes_first_with_its_interval(arena, page):
    outcomes("steady", "bold", 100, 0, 200, loser_on=(80, 100))  # each of bold's wins is a skunk
    figures = arena("standings", ".", "--json").json
    top, below = figures["standings"]
    assert top["win_rate_ci"][0] > below["win_rate_ci"][1]
    assert "steady leads on match points a game, but it is too close" in figures["headline"]
    shown = "0.667 {:.3f}-{:.3f}".format(*top["match_points_per_game_ci"])
    assert re.search(rf"1~ +steady +{shown} ", arena("standings", ".").out)
    headline_everywhere(arena, page, ".")
    assert page.inner_text("#standings tbody td").replace("\N{EN DASH}", "-") == shown


def test_the_interval_of_match_points_covers_the_truth_as_often_as_it_says():
    rng, covered = random.Random(1), 0
    for _ in range(300):
        rounds = rng.choices(range(3), (2, 5, 3), k=100)
        outcomes("a", "b", *map(rounds.count, range(3)), loser_on=(100, 80))
        rows = {row.bot: row for row in read_results([Path("a-b.jsonl")]).standings.standings}
        low, high = rows["a"].match_points_per_game_ci
        covered += low <= 2 * 0.55 <= high
    assert 276 <= covered <= 294


@pytest.mark.parametrize(
    "command", ["standings .", "advise 2C 5H 9D TD JS KH --dealer"], ids=["standings", "advise"]
)
def test_a_narrow_terminal_has_fewer_columns_and_every_figure(arena, monkeypatch, command):
    for pair in (("champion", "expert"), ("expert", "b"), ("champion", "b")):
        outcomes(*pair, 100, 300, 200)
    wide = arena(*command.split()).out
    monkeypatch.setenv("COLUMNS", "50")
    narrow = arena(*command.split()).out
    assert max(len(line) for line in narrow.splitlines() if "arena replay" not in line) <= 50
    assert {*re.findall(r"\S*\d\S*", narrow)} == {*re.findall(r"\S*\d\S*", wide)}


def test_an_ascii_terminal_has_plus_and_minus(monkeypatch):
    outcomes("a", "b", 10, 30, 20)
    monkeypatch.setenv("PYTHONIOENCODING", "ascii")
    lines = subprocess.check_output([*ARENA, "standings", "."], text=True).splitlines()
    place, row = next(each for each in enumerate(lines) if "+-" in each[1])
    assert len(row) == len(lines[place - 1])
    assert "\\" not in "".join(lines)
