"""The commands and the API agree, and what they say is true and grammatical."""

import csv
import os
import pty
import subprocess
import sys
from pathlib import Path

import pytest

from arena import api
from arena.config.botyaml import split_command
from arena.narration.words import seat_names
from arena.stats.sweep import paired_gap
from arena.ui.tables import standings as tables
from arena.ui.tables.table import Column
from arena.ui.web.games import skunk_lines
from bots.kit.requests import Hello
from support import as_folder, lay_out_recorded, league_config, script_bot, write_config

SHORT = {"target": 31}


def test_the_api_rates_a_league_as_the_command_does(arena):
    config = league_config(["greedy", "champion"], games=4, rules=SHORT)
    arena("league", config, "--out", "league")
    rated = api.rate(logs="league", jobs=1).to_dict()
    assert rated == arena("rate", "--logs", "league", "--json").json
    assert rated["ratings"][0]["bot"] == "greedy"
    with pytest.raises(api.ArenaError, match="`jobs` must be"):
        api.rate(logs="league", jobs=-5)
    with pytest.raises(api.ArenaError, match="no games are played"):
        api.rate(logs="league", seed=1)


@pytest.mark.parametrize("threads", [None, "3"])
def test_a_bot_inherits_the_users_variables_and_none_of_the_arenas(monkeypatch, threads):
    source = f"""
import os, runpy
open("seen", "w").write(os.environ.get("OPENBLAS_NUM_THREADS", "unset"))
runpy.run_path({script_bot().run[-1]!r}, run_name="__main__")
"""
    as_folder("mine", {"bot.yaml": "run: '{python} bot.py'", "bot.py": source})
    for name in ("OPENBLAS_NUM_THREADS", "ARENA_SET_THREADS"):
        monkeypatch.delenv(name, raising=False)
    if threads:
        monkeypatch.setenv("OPENBLAS_NUM_THREADS", threads)
    words = "rate", "mine", "--games", "2", "--target", "5", "--jobs", "1"
    subprocess.run([sys.executable, "-m", "arena", *words], check=True, capture_output=True)
    assert Path("mine/seen").read_text() == (threads or "unset")


def test_the_report_of_a_rating_is_the_rating(arena):
    arena("rate", "greedy", "--games", 4, "--target", 31, "--out", "o")
    arena("report", "o")
    assert "Win rates against champion" in Path("o/report.html").read_text()


def test_a_stopped_duel_says_so_and_a_decided_one_says_why_it_plays_no_more(arena):
    arena("duel", "random", "greedy", "--seed", 1, "--out", "o", status=1)
    assert arena("standings", "o", "--json").json["headline"] == "random is weaker than greedy"
    assert "has its verdict" in arena("resume", "o", "--games", 3000, status=1).err
    (log,) = Path("o").glob("*.jsonl")
    log.write_text("".join(log.read_text().splitlines(keepends=True)[:5]))
    arena("report", "o")
    page = Path("o/report.html").read_text()
    assert "<h1>Unfinished: it is undecided" in page
    assert "<code>arena resume o</code>" in page


def test_a_gap_is_never_over_a_hundred_points():
    gap, low, high = paired_gap([-2, 1], games=4, z=4)
    assert (gap, low, high) == (-0.25, -1, 1)


def test_a_person_is_spoken_to_in_the_replay_of_their_game(arena):
    lay_out_recorded("released-3", "sitting")
    (log,) = Path("runs").glob("*/game.jsonl")
    told = arena("replay", log, "--game", 1).out
    assert all(words in told for words in ("You hold ", "You throw ", "Your hand "))
    assert "you's" not in told.lower()
    assert seat_names(["you", "you"]) == ["You/0", "You/1"]


def test_an_unfinished_report_says_how_many_bots_have_games(arena):
    write_config(["greedy", "random", "expert"], games=2, rules=SHORT)
    arena("run", "run.yaml", "--out", "o")
    for log in sorted(Path("o").glob("*.jsonl"))[1:]:
        log.unlink()
    arena("report", "o")
    assert "<dt>bots with games so far</dt><dd>2</dd>" in Path("o/report.html").read_text()


def test_the_tutorials_recipe_leaves_the_keyboard_to_a_debugger(arena):
    arena("new", "mybot")
    write_config(["greedy", "random"], games=2, rules=SHORT)
    arena("run", "run.yaml", "--out", "o")
    Path("requests.txt").write_text(arena("replay", "o", "--game", 1, "--requests", 0).out)
    source = Path("mybot/bot.py")
    before, heading, after = source.read_text().partition("    def play(")
    signature, _, body = after.partition("\n")
    source.write_text(f"{before}{heading}{signature}\n        breakpoint()\n{body}")
    keyboard, terminal = pty.openpty()
    os.write(keyboard, b"p 'count is', request.count\nq\n")
    recipe = f"exec 3<>{os.ttyname(terminal)}; {sys.executable} mybot/bot.py < requests.txt"
    done = subprocess.run(
        ["bash", "-c", recipe], capture_output=True, text=True, start_new_session=True, timeout=30
    )
    os.close(keyboard)
    os.close(terminal)
    assert "(Pdb) ('count is', " in done.stderr


def test_a_backslash_in_a_path_is_kept_and_is_named_where_it_cannot_work(arena):
    words = split_command(r"C:\bots\a.exe .\b my\ c '\d' \'")
    assert words == [r"C:\bots\a.exe", r".\b", "my c", r"\d", "'"]
    as_folder("mine", {"bot.yaml": r"run: '{python} .\bot.py'", "bot.py": ""})
    assert "has a backslash" in " ".join(arena("check", "mine", status=1).out.split())


def test_a_hello_with_an_endless_number_is_refused_in_our_words():
    with pytest.raises(ValueError, match="`target` must be a whole number"):
        Hello("hello target=" + "9" * 5000)


def test_a_leagues_entry_that_is_run_as_a_module_has_its_name(arena):
    config = league_config([{"run": "{python} -m bots random"}, "greedy"], games=2)
    rows = arena("league", config, "--out", "o", "--json").json["standings"]
    assert {row["bot"] for row in rows} == {"bots", "greedy"}


def test_a_game_to_61_has_no_double_skunk_line():
    assert skunk_lines(61) == [("skunk", 30)]
    assert skunk_lines(121) == [("skunk", 90), ("double", 60)]


def test_a_new_column_of_the_standings_is_in_the_terminal_the_page_and_the_csv(arena, monkeypatch):
    lost = Column(
        "Lost", lambda row: row.games - row.wins, data=lambda row: {"lost": row.games - row.wins}
    )
    write_config(["greedy", "random"], games=2, rules=SHORT)
    arena("run", "run.yaml", "--out", "o")
    tables.FIGURES.append(lost)
    try:
        assert "Lost" in arena("standings", "o").out
        assert arena("standings", "o", "--csv").out.splitlines()[0].endswith(",lost")
        arena("report", "o")
        assert ">Lost</th>" in Path("o/report.html").read_text()
    finally:
        tables.FIGURES.remove(lost)


def test_a_shared_heading_is_whole_on_a_page_and_in_a_rating_each_end_has_its_column(arena):
    assert "Skunks\ntaken" in tables.details([]).whole_headings
    words = "rate", "greedy", "--games", 20, "--target", 31, "--seed", 1, "--csv"
    (row,) = csv.DictReader(arena(*words).out.splitlines())
    assert float(row["rating_low"]) < float(row["rating"]) < float(row["rating_high"])
