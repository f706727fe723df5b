"""A league's logic, with no process: checks are stood in for, and logs are written by hand."""

import math
import shutil
from pathlib import Path

import pytest
import trio

from arena.check import Problem
from arena.league import LeagueTable, LeagueView
from arena.league.cache import Cache
from arena.league.format import LeagueFormat, matches_of
from arena.store import LogFile
from arena.ui.web import publish
from leagues import StandIn
from support import as_folder, bot_files, league_config

SEED = "a secret seed"


@pytest.fixture
def desk(monkeypatch):
    for name in ("ada", "ben"):
        as_folder(f"entries/{name}", bot_files(note=name))
    league_config(seed=SEED, games=40)
    made = StandIn(monkeypatch)
    yield made
    made.league.close()


async def test_a_version_is_checked_once_and_an_old_one_comes_back_unchecked(desk):
    assert await desk.look() == ["ada joined", "ben joined"]
    assert (await desk.look(), desk.checked) == ([], [])
    first = desk.entrant("ada").playing
    as_folder("entries/ada", bot_files(note="new"))
    assert (await desk.look(), desk.checked) == (["ada updated"], ["new"])
    as_folder("entries/ada", bot_files(note="ada"))
    assert (await desk.look(), desk.checked) == (["ada updated"], [])
    assert desk.entrant("ada").playing == first
    shutil.move("entries/ben", "ben")
    assert await desk.look() == ["ben retired"]
    shutil.move("ben", "entries/ben")
    assert await desk.look() == ["ben returned"]


async def test_a_broken_entry_is_checked_again_only_on_retry(desk):
    desk.problems["ada"] = Problem("It fell over.", "A cause.", "A fix.")
    assert await desk.look() == ["ada broken", "ben joined"]
    desk.problems.clear()
    assert (await desk.look(), desk.checked) == ([], [])
    assert (await desk.look(retry=True), desk.checked) == (["ada joined"], ["ada"])


def test_the_flag_retry_reaches_the_intake(arena, monkeypatch):
    checked = []

    async def admit(bot, settings):
        checked.append(bot.name)
        return Problem("It fell over.", "A cause.", "A fix.")

    async def here(function, *args):
        return function(*args)

    monkeypatch.setattr("arena.league.judging.admit", admit)
    monkeypatch.setattr("arena.cli.league.call_in_process", here)
    as_folder("entries/ada", bot_files())
    for flags, checks in (((), 1), ((), 1), (("--retry",), 2)):
        arena("league", league_config(), "--out", "league", *flags)
        assert len(checked) == checks


async def test_an_entry_that_is_being_written_waits_for_a_second_look(desk):
    assert await desk.look(wait_until_stable=True) == []
    as_folder("entries/ada", {"more.txt": "x"})
    assert await desk.look(wait_until_stable=True) == ["ben joined"]
    assert await desk.look(wait_until_stable=True) == ["ada joined"]


async def test_a_slow_check_holds_up_no_other(desk):
    desk.held["ada"] = trio.Event()
    async with trio.open_nursery() as nursery:
        await desk.intake.look(nursery)
        while desk.intake.busy != {"ada"}:
            await trio.sleep(0.01)
        assert desk.news == ["ben joined"]
        desk.held["ada"].set()
    assert desk.news == ["ben joined", "ada joined"]


async def test_the_format_asks_for_what_is_missing_and_for_rough_ratings_first(desk):
    for name in ("cy", "dee"):
        as_folder(f"entries/{name}", bot_files(note=name))
    await desk.look()
    league = desk.league
    logs = {"".join(bot[0] for bot in m.bots): m.log for m in matches_of(league.record)}
    bots = {name: league.bot_of(desk.entrant(name)) for name in ("ada", "ben", "cy")}

    def wanted(**how):
        logged = {logs["ab"]: 40, logs["ac"]: 20}
        format = LeagueFormat(league.record, lambda: bots, league.settings(), logged, **how)
        return [(*pairing.names, pairing.games) for pairing in format.next_matches({})]

    assert wanted() == [("ada", "cy", 40), ("ben", "cy", 40)]
    assert wanted(rough_first=True) == [("ben", "cy", 20), ("ada", "cy", 40)]
    assert wanted(halted=[logs["bc"]]) == [("ada", "cy", 40)]


async def test_a_record_against_a_rival_counts_wins_as_won(desk):
    await desk.look()
    games = list(LogFile(desk.log(30, ada="expert", ben="random")).games())
    won = sum(game.seats[game.winner] == "ada" for game in games)
    view = LeagueView(desk.runner.snapshot())
    assert view.rivals["ada"]["ben"][:2] == (won, 30 - won)
    assert view.rivals["ben"]["ada"][:2] == (30 - won, won)
    assert won > 15
    assert "10 games are still to be played" in view.standings.warnings[0]


async def test_the_cache_gives_what_the_logs_do_and_may_be_damaged(desk):
    await desk.look()
    log = desk.log(10, ada="expert", ben="random").name
    fresh = publish(desk.runner.snapshot(), math.inf).standings
    assert list(Cache(desk.league.path)._totals) == [log]
    assert LeagueTable(desk.runner.snapshot()).standings() == fresh
    for file in Path("league/cache").iterdir():
        file.write_bytes(file.read_bytes()[:50])
    assert LeagueTable(desk.runner.snapshot()).standings() == fresh


async def test_the_site_names_neither_the_seed_nor_a_path(desk, tmp_path):
    seen = f"It read {tmp_path}/entries/ada/net.bin, /srv/private/key and {SEED}."
    desk.problems["ada"] = Problem(seen, "A cause.", "A fix.")
    await desk.look()
    publish(desk.runner.snapshot(), math.inf)
    text = "".join(page.read_text() for page in Path("league/site").rglob("*.html"))
    assert "net.bin" in text
    assert [secret for secret in (str(tmp_path), "/srv/private", SEED) if secret in text] == []
