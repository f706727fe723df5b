"""A league's tasks and files, with no process: checks are stood in for, and games played here."""

import shutil
from collections import Counter
from pathlib import Path

import pytest
import trio

from arena.league.cache import Cache
from arena.league.core import events
from arena.league.leaderboard import LeagueStatus
from arena.league.player import LeagueFormat
from arena.league.view import LeagueView
from arena.store.logfile import LogFile
from leagues import LEAGUE, edit_config, pass_the_deadline, rows, until
from referee.formats.problems import Blame, Problem
from support import as_folder, bot_files, league_config

SEED = "a secret seed"


@pytest.fixture
def league(stand_in):
    for name in ("ada", "ben"):
        as_folder(f"entries/{name}", bot_files(note=name))
    league_config(seed=SEED)
    return stand_in


def test_a_version_is_checked_once_and_an_old_one_comes_back_unchecked(league):
    assert league.news() == ["ada joined", "ben joined"]
    assert (league.news(), league.checked) == ([], [])
    first = league.entrant("ada").playing
    as_folder("entries/ada", bot_files(note="new"))
    assert (league.news(), league.checked) == (["ada updated"], ["new"])
    as_folder("entries/ada", bot_files(note="ada"))
    assert (league.news(), league.checked) == (["ada updated"], [])
    assert (league.entrant("ada").playing, league.said.json["played"]) == (first, 0)
    shutil.move("entries/ben", "ben")
    assert league.news() == ["ben retired"]
    shutil.move("ben", "entries/ben")
    assert league.news() == ["ben returned"]


def test_a_broken_entry_is_checked_again_only_on_retry(league):
    league.problems["ada"] = Problem("A cause.", "A fix.")
    assert league.news() == ["ada broken", "ben joined"]
    league.problems.clear()
    assert (league.news(), league.checked) == ([], [])
    assert (league.news("--retry"), league.checked) == (["ada joined"], ["ada"])


def test_a_fault_of_the_machine_blames_no_entry_and_is_tried_again(league):
    league.problems["ada"] = Problem("The disk is full.", "", blame=Blame.MACHINE)
    assert rows(league.update(status=1)) == {"ada": "waiting", "ben": "playing"}
    assert "ada is not taken in yet, through no fault of its own" in league.said.err
    league.problems.clear()
    assert league.news() == ["ada joined"]


def test_an_entry_that_is_being_written_waits_for_a_second_look(league):
    async def act(runner):
        async def look():
            async with trio.open_nursery() as nursery:
                await runner._watcher.poll(nursery, wait_until_stable=True)
            return [each.name for each in runner.league.active if each.submissions]

        assert await look() == []
        as_folder("entries/ada", {"more.txt": "x"})
        assert await look() == ["ben"]
        assert await look() == ["ada", "ben"]

    league.running(act, watching=False)


def test_a_slow_check_holds_up_no_other(league):
    league.held["ada"] = trio.Event()

    async def act(runner):
        ada, ben = runner.league.active
        await until(lambda: ben.playing and "ada" in league.checked)
        assert not ada.playing
        league.held["ada"].set()
        await until(lambda: ada.playing)

    league.running(act)


def test_while_it_is_watched_every_match_has_a_few_games_before_any_is_filled(league):
    as_folder("entries/cy", bot_files(note="cy"))
    league.update()
    edit_config(games=40)

    async def act(runner):
        async with trio.open_nursery() as nursery:
            await runner._watcher.poll(nursery)
        first, second, _ = runner.league.open_matches()
        await runner._owner.ask(events.GamesCounted({first.log: 40, second.log: 20}))
        for watching in (False, True):
            format = LeagueFormat(runner.folder, runner.league, watching)
            format.follow_league()
            wanted.append([(*each.names, each.games) for each in format.next_matches({})])

    wanted = []
    league.running(act, watching=False)
    assert wanted[0] == [("ada", "cy", 40), ("ben", "cy", 40)]
    assert wanted[1] == [("ben", "cy", 20), ("ada", "cy", 40)]


def test_a_record_against_a_rival_counts_wins_as_won(league):
    as_folder("entries/ada", bot_files(note="expert"))
    edit_config(games=30)
    league.update()
    (log,) = Path("league/logs").iterdir()
    log.write_text("".join(log.read_text().splitlines(keepends=True)[:-10]))
    won = sum(game.seats[game.winner] == "ada" for game in LogFile(log).games())
    view = LeagueView(LeagueStatus.read(Path("league")))
    assert view.rivals["ada"]["ben"][:2] == (won, 20 - won)
    assert view.rivals["ben"]["ada"][:2] == (20 - won, won)
    assert won > 10
    assert "10 games are still to be played" in view.standings.warnings[0]


def test_a_league_that_will_be_large_reviews_only_a_few_of_each_bots_matches(league, monkeypatch):
    monkeypatch.setattr("arena.league.view._MANY_MATCHES", 13)
    for name in ("cy", "di", "ed", "flo"):
        as_folder(f"entries/{name}", bot_files(note=name))
    edit_config(games=2)
    league.update()
    whole = LeagueView(LeagueStatus.read(Path("league")))
    reviewed = [each for each in whole.match_ups if each.report.is_reviewed]
    times = Counter(bot for each in reviewed for bot in each.versions)
    assert len(whole.match_ups) == 15
    assert len(reviewed) < 10
    assert len(times) == 6
    assert min(times.values()) == 2

    for log in sorted(Path("league/logs").iterdir())[10:]:
        log.unlink()
    early = LeagueView(LeagueStatus.read(Path("league")))
    chosen = {each.name for each in early.match_ups if each.report.is_reviewed}
    assert chosen < {each.name for each in reviewed}


def test_the_cache_gives_what_the_logs_do_and_may_be_damaged(league, arena):
    league.site()
    fresh = arena("standings", "league", "--json").json
    assert list(Cache(Path("league"))._totals) == [
        log.name for log in Path("league/logs").iterdir()
    ]
    for file in Path("league/cache").iterdir():
        file.write_bytes(file.read_bytes()[:50])
    assert arena("standings", "league", "--json").json == fresh


def test_the_site_names_neither_the_seed_nor_a_path(league, tmp_path):
    cause = f"It read {tmp_path}/entries/ada/net.bin, /srv/private/key and {SEED}."
    league.problems["ada"] = Problem(cause, "A fix.", blame=Blame.MACHINE)
    pass_the_deadline()
    text = "".join(league.site(status=1).values())
    assert "net.bin" in text
    assert [secret for secret in (str(tmp_path), "/srv/private", SEED) if secret in text] == []


def test_an_entry_too_many_is_turned_away_and_the_league_goes_on(league, monkeypatch):
    monkeypatch.setattr("arena.league.places.MAX_ENTRANTS", 3)
    as_folder("entries/cy", bot_files(note="cy"))
    edit_config(rules={"players": 3, "target": 21})

    async def act(runner):
        await until(lambda: runner._player.played)
        as_folder("entries/abe", bot_files(note="abe"))
        await until(lambda: runner.league.record.turned_away)

    league.running(act)
    figures = league.update()
    assert [row["bot"] for row in figures["standings"]].count("abe") == 0
    assert len(figures["standings"]) == 3
    assert "The league is full" in rows(figures, "problem")["entries/abe"]


def test_a_mistyped_config_is_named_and_the_last_sound_one_stays_in_use(league):
    async def act(runner):
        await until(lambda: runner._player.played)
        edit_config(game=8)
        await until(lambda: runner._config_error)
        as_folder("entries/ada", bot_files(note="new"))
        await until(lambda: "new" in league.checked)
        return runner._config_error

    assert "Did you mean `games`" in league.running(act)
    assert "Did you mean `games`" in league.arena(*LEAGUE, status=2).err


def builds():
    return sorted(copy.name for copy in Path("league/entries").glob("ada-*/*"))


def test_only_the_builds_that_play_or_have_played_a_final_are_kept(league):
    def hand_in(note):
        as_folder("entries/ada", bot_files(note=note))
        league.update()
        return league.entrant("ada").playing

    first, second = hand_in("first"), hand_in("second")
    assert (hand_in("broken"), builds()) == (second, [second])
    assert (hand_in("first"), builds()) == (first, [first])
    pass_the_deadline()
    league.update()
    edit_config(deadline="2999-01-01T12:00Z")
    assert builds() == [first] != [hand_in("second")]
    assert builds() == sorted([first, second])


def test_a_version_whose_build_has_gone_plays_again_when_a_newer_one_fails(league):
    for note in ("first", "second"):
        as_folder("entries/ada", bot_files(note=note))
        league.update()
    league.problems["second"] = Problem("It is too slow now.", "A fix.")
    edit_config(move_time="1s", games=6)
    assert league.update()["played"] == 2
    assert builds() == [league.entrant("ada").versions[0].id]


def test_what_a_stop_left_half_built_is_deleted(league):
    as_folder("entries/ada", bot_files(note="broken"))
    league.update()
    ada = league.entrant("ada")
    as_folder(f"league/entries/{ada.folder}/{ada.versions[0].id}", {"half": ""})
    league.update()
    assert builds() == []


def test_a_source_that_passes_its_quota_is_told_and_is_taken_in_once_that_is_raised(league):
    edit_config(quota="1MB")
    league.update()
    as_folder("entries/ada", {"weights": "0" * 2**20})
    assert "the quota of 1 MB has no room" in rows(league.update(), "problem")["ada"]
    assert len(list(Path("league/unbuilt").glob("ada-*/*"))) == 1
    edit_config(quota="2MB")
    assert league.news() == ["ada updated"]
