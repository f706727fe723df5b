"""Whole leagues, with real entries."""

import os
import random
import re
import shlex
import shutil
import signal
import sys
import time
from http.client import HTTPConnection
from itertools import chain
from pathlib import Path

import pytest

from arena.config.league import read_league_config
from browsers import browser_page
from support import (
    ROOT,
    as_folder,
    as_repository,
    as_zip,
    bot_files,
    fenced,
    games_in,
    league_config,
    need,
    start,
    untimed,
    wait_for,
    write_config,
)

pytestmark = pytest.mark.usefixtures("no_strays")
LEAGUE = "league", "league.yaml", "--out"


def update(arena, out="league", *flags):
    return arena(*LEAGUE, out, "--json", *flags).json


def states(figures):
    return {entry["bot"]: entry["state"] for entry in figures["entries"]}


def problem(figures, bot):
    return next(entry["problem"] for entry in figures["entries"] if entry["bot"] == bot)


def site_text(out="league"):
    """All of the site, once each page is found whole and each link from the index leads on."""
    pages = {page: page.read_text() for page in Path(out, "site").resolve().rglob("*.html")}
    assert all(text.rstrip().endswith("</html>") for text in pages.values())
    reached = [page for page in pages if page.name == "index.html"]
    for page in reached:
        links = {(page.parent / to).resolve() for to in re.findall('<a href="(.*?)"', pages[page])}
        reached += links - set(reached)
    return "".join(pages.values())


@pytest.mark.slow
def test_a_contest_plays_just_what_is_missing_and_ends_as_a_new_league_would(arena, tmp_path):
    for name in "abcd":
        as_folder(f"entries/{name}", bot_files(note=name))
    as_zip("entries/e.zip", bot_files(), "wrapped/")
    as_zip("entries/f.zip", bot_files() | {"__MACOSX/._bot.py": "x"})
    as_zip("entries/g.zip", bot_files(note="g"), "two/deep/")
    as_repository("h.git", bot_files())
    as_repository("many", {f"i/{name}": text for name, text in bot_files().items()})
    as_folder("entries/x", bot_files() | {"bot.py": "my secret source ("})
    as_zip("entries/y.zip", {"bot.yaml": "build: sh -c 'echo no good; false'\nrun: ./bot"})
    as_repository("z", bot_files("passes-31"))
    Path("entries/README.md").write_text("Drop entries here.")
    bots = ["entries/*", {"git": "h.git"}, {"git": "many", "path": "i"}, {"git": "./z"}]
    league_config(bots, games=2, seed="a secret seed")

    first = update(arena)
    assert first["played"] == first["games"] == 2 * 36
    assert states(first) == dict.fromkeys("abcdefghi", "playing") | dict.fromkeys("xyz", "broken")
    for bot, cause in (("x", "SyntaxError"), ("y", "no good"), ("z", "The bot passes 31")):
        assert cause in problem(first, bot)
    assert update(arena) == first | {"played": 0}

    as_zip("entries/late.zip", bot_files(note="late"))
    assert update(arena)["played"] == 2 * 9
    as_repository("h.git", bot_files(note="better"))
    os.utime("entries/a/bot.py")
    assert update(arena)["played"] == 2 * 9
    as_folder("entries/b", bot_files("nonsense"))
    figures = update(arena)
    assert (figures["played"], states(figures)["b"]) == (0, "broken")
    assert "b" in [row["bot"] for row in figures["standings"]]
    shutil.rmtree("entries/c")
    last = update(arena)
    assert (last["played"], last["games"], states(last)["c"]) == (0, 2 * 36, "retired")
    assert len(list(Path("league/logs").iterdir())) == 36 + 9 + 9

    text = site_text()
    assert "now plays version 2" in text
    for secret in ("a secret seed", "my secret source", str(tmp_path)):
        assert secret not in text
    as_folder("entries/b", bot_files(note="b"))
    assert untimed(update(arena, "new")["standings"]) == untimed(last["standings"])

    Path("league").rename("moved")
    shutil.rmtree("moved/cache")
    again = update(arena, "moved")
    assert (again["played"], again["standings"]) == (0, last["standings"])
    assert states(again)["b"] == "playing"


def test_a_new_version_gets_new_cards_and_nobody_takes_anothers_name(arena):
    as_folder("entries/bob", bot_files())
    league_config(["entries/*", "random"])
    update(arena)
    as_folder("entries/bob", bot_files(note="again"))
    as_zip("entries/Bob.zip", bot_files("nonsense"))
    as_folder("entries/random", bot_files())
    assert states(update(arena)) == {
        "bob": "playing",
        "random": "playing",
        "entries/Bob.zip": "broken",
        "entries/random": "broken",
    }
    old, new = (
        {g["deals"][0]["hands"][0] for g in log} for log in games_in("league/logs").values()
    )
    assert old.isdisjoint(new)
    league_config(["entries/*"], rules={"target": 61})
    assert "`rules` is not what" in arena(*LEAGUE, "league", status=2).err
    assert "already holds `entries`" in arena(*LEAGUE, ".", status=2).err


def test_a_league_is_sandboxed_unless_it_says_not(arena, tmp_path):
    need(shutil.which("bwrap"), "bubblewrap")
    secrets = " ".join(f"{tmp_path}/{name}" for name in ("league.yaml", "league/league.json"))
    script = f"#!/bin/sh\ngrep -qs seed {secrets} link && exit 9\nexec {sys.executable} -S bot.py"
    files = bot_files() | {"bot.yaml": "build: cp go run\nrun: ./run", "go": script}
    as_zip("entries/zipped.zip", files)  # with no execute bit
    as_folder("entries/linked", files).joinpath("link").symlink_to(tmp_path / "league.yaml")
    write_config(["entries/*"], "league.yaml", rules={"target": 21})
    assert update(arena)["played"] == 4
    assert "ready to play" in arena("check", "--sandbox", "entries/zipped.zip").out
    checked = arena("check", "--no-sandbox", "entries/zipped.zip", "entries/none", status=1).out
    assert ("status 9" in checked, "0 of 2 bots are ready" in checked) == (True, True)


def test_two_different_bots_are_partners_in_a_run_and_in_a_league(arena):
    as_folder("talker", bot_files("comments"))
    bots = [{"pair": ["greedy", {"dir": "talker", "name": "talker"}]}, "random"]
    assert "needs `rules: {players: 4}`" in arena("run", write_config(bots), status=2).err
    league_config(bots, rules={"players": 4, "target": 31})
    arena("run", "league.yaml", "--out", "run")
    arena("resume", "run", "--games", 6)
    assert states(update(arena)) == {"greedy+talker": "playing", "random": "playing"}
    for game in chain(*games_in("run").values(), *games_in("league/logs").values()):
        deal = game["deals"][0]
        talkers = [seat for seat, thrown in enumerate(deal["thrown"]) if thrown in deal["comments"]]
        assert talkers == [2 + game["seats"].index("greedy+talker")]


@pytest.mark.slow
def test_kill_9_at_any_moment_changes_no_table_and_breaks_no_page(arena):
    rng, kills = random.Random(1), int(os.environ.get("ARENA_TEST_KILLS", 4))
    league_config(["entries/*"], games=20)
    as_folder("entries/a", bot_files())
    moments = "scratch/entry*", "entries/*/*/built", "logs/*", "scratch/site/*"
    for number in range(kills):
        files = bot_files(note=number) | {f"data/{n}": "" for n in range(200)}
        files["bot.yaml"] += "\nbuild: mkdir built"  # this fails on a copy that was half built
        as_zip(f"entries/{number % 3}.zip", files)
        pattern = moments[number % 4]
        before = set(Path("league").glob(pattern)) if "scratch" not in pattern else set()
        with start(*LEAGUE, "league", "--jobs", 1) as league:
            while set(Path("league").glob(pattern)) <= before and league.poll() is None:
                time.sleep(0.001)
            time.sleep(rng.random() / 100)
            league.kill()
        site_text()
    ours, new = update(arena), update(arena, "new")
    assert set(states(ours).values()) == {"playing"}
    assert untimed(ours["standings"]) == untimed(new["standings"])


def test_a_dropped_entry_appears_on_the_open_leaderboard(tmp_path):
    name = "<img src=x onerror=alert(1)>"
    as_folder("entries/first", bot_files())
    league_config(["entries/*", "random"], games=24)
    with browser_page() as page, start(*LEAGUE, "league", "--watch", "--serve", 0) as league:
        try:
            address = league.stderr.readline().split()[-1]
            wait_for(Path("league/site/index.html").exists)
            page.goto(address)
            as_zip(f"entries/{name}.zip", bot_files())
            as_zip("entries/loud.zip", {"bot.yaml": "run: echo '<b id=injected>'"})
            page.locator("#broken", has_text="malformed reply").wait_for()
            page.locator(".facts", has_text="72").wait_for()
            assert page.locator("img, #injected").count() == 0
            page.locator("#standings a", has_text=name).click()
            page.locator("#watch a").first.click()
            page.click("#last")
            assert " wins 21 to " in page.inner_text("#caption")

            Path("league/site/link").symlink_to(tmp_path / "league")
            for path in ("../league.json", "%2e%2e/league.json", "link/league.json", "bots/"):
                server = HTTPConnection(address.split("/")[2])
                server.request("GET", f"/{path}")
                assert server.getresponse().status == 404
                server.close()
        finally:
            league.send_signal(signal.SIGINT)
        assert "Traceback" not in league.communicate()[1]
    assert league.returncode == 130


@pytest.mark.slow
def test_the_organisers_page_works_word_for_word(arena):
    need(shutil.which("bwrap"), "bubblewrap")
    Path("league.yaml").write_text(fenced("docs/league.md", "yaml")[0].replace("1000", "2"))
    for line in fenced("docs/league.md", "sh")[0].splitlines():
        shown = arena(*shlex.split(line, True)[1:]).out
    assert "6 games played now; 12 are in the table" in shown
    assert read_league_config(ROOT / "configs/league.yaml").settings.sandbox
