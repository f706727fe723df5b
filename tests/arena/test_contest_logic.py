"""A contest's rules and its site, with no process."""

import csv
import io
import json
import re
from datetime import datetime
from pathlib import Path

import pytest
import trio

from arena.config.league import read_league_config
from arena.errors import BadInput
from arena.league.upload_handler import Rejection
from leagues import (
    contest_config,
    edit_config,
    hand_in,
    in_seconds,
    page_of,
    pass_the_deadline,
    rows,
    zipped,
)
from support import as_folder, as_zip, bot_files, league_config


@pytest.fixture
def contest(stand_in):
    contest_config(["ada", "ben", "=cy"], ["entries/*"], deadline=in_seconds(3600), final=6)
    return stand_in


def plain(page):
    """The words of a page."""
    return " ".join(re.sub(r"<(script|style).*?</\1>|<.*?>", " ", page, flags=re.S).split())


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ("deadline: 2027-03-01", "needs a time of day.*such as 2027"),
        ("deadline: 2027-03-01 17:00", "needs a time zone, such as"),
        ("deadline: next Friday", "must be in ISO 8601"),
        ("final: 100", "after a `deadline`"),
        ("yardstick: expert", "after a `deadline`"),
        ("rivals: 1", "whole number from 2"),
        ("url: example.org", "must be the address"),
        ("entrants: [ada, ADA]", "two entrants are named"),
        ("entrants: [Greedy]", "name of the house bot"),
    ],
)
def test_a_contests_keys_are_refused_with_their_line(keys, cause):
    Path("league.yaml").write_text(f"bots: [greedy]\n{keys}")
    with pytest.raises(BadInput, match=f"line 2: .*{cause}"):
        read_league_config(Path("league.yaml"))


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("2027-03-01 23.59 UTC", "2027-03-01T23:59Z"),
        ("2027-03-01 11:59p-05:00", "2027-03-01T23:59-05:00"),
        ("2027-03-01 12:00 a.m. GMT+1", "2027-03-01T00:00+01:00"),
        ("2027-03-01T24:00Z", "2027-03-02T00:00Z"),
        ("2027-03-01t17:00z", "2027-03-01T17:00Z"),
        ("20270301T170030.5+0530", "2027-03-01T17:00:30.5+05:30"),
        ("2027-03-01 17.5 UTC", None),
        ("2027-03-01 13:00 pm UTC", None),
        ("2027-03-01T24:01Z", None),
        ("2027-02-30T12:00Z", None),
    ],
)
def test_a_deadline_is_the_time_meant_or_is_refused(typed, meant):
    config = Path(league_config(deadline=typed))
    if meant:
        assert read_league_config(config).deadline == datetime.fromisoformat(meant)
    else:
        with pytest.raises(BadInput, match="must be in ISO 8601"):
            read_league_config(config)


def test_the_deadline_is_said_back_in_words(contest):
    edit_config(deadline="2999-03-01 11:59p-05:00")
    contest.update()
    assert "The deadline is Friday 1 March 2999 at 23:59 UTC-05:00, in " in contest.said.err


def test_a_small_upload_that_follows_a_large_one_plays(contest):
    large = as_zip("large.zip", bot_files(note="large") | {f"data/{n}": "" for n in range(300)})

    async def act(runner):
        async with trio.open_nursery() as nursery:
            nursery.start_soon(hand_in, runner, "ada", large.read_bytes())
            await trio.sleep(0.001)
            nursery.start_soon(hand_in, runner, "ada", zipped(note="small"))

    contest.running(act, watching=False)
    assert (contest.news(), contest.checked) == (["ada joined"], ["small"])


def test_an_upload_that_is_replaced_is_checked_only_if_the_newer_one_fails(contest):
    contest.upload("ada", "a1", "a2")
    contest.upload("ben", "b1", "b2", "b3 broken")
    assert contest.news() == ["ada joined", "ben broken", "ben joined"]
    assert sorted(contest.checked) == ["a2", "b2", "b3 broken"]


def test_an_entrant_can_go_back_but_only_to_its_own_versions(contest):
    for note in ("a1", "a2"):
        contest.upload("ada", note)
        contest.update()
    first = contest.entrant("ada").versions[0].id

    async def act(runner):
        with pytest.raises(Rejection, match="no such version"):
            await runner.uploads.go_back(runner.league.entrants["ben"], first)
        await runner.uploads.go_back(runner.league.entrants["ada"], first)

    contest.running(act, watching=False)
    assert (contest.news(), contest.checked) == (["ada updated"], [])
    assert contest.entrant("ada").playing == first


def test_an_upload_that_was_stored_just_before_a_crash_is_taken_in(contest):
    contest.update()
    before = Path("league/league.json").read_bytes()
    contest.upload("ada", "a1")
    Path("league/league.json").write_bytes(before)
    pass_the_deadline()
    assert rows(contest.update())["ada"] == "playing"


def test_the_final_is_shown_once_it_ends_and_alone_gives_the_grades(contest, arena):
    for name, note in (("ada", "same"), ("ben", "same"), ("=cy", "broken")):
        contest.upload(name, note)
    edit_config(entrants=["ada", "ben", "=cy", "dee"], games=40)
    contest.update()
    pass_the_deadline()
    contest.unstartable.add("same")
    during = contest.update(status=1)
    assert (during["phase"], during["games"]) == ("final", 40)
    assert during["waiting_for"][0] == "6 games of the final are still to be played."
    assert "ada could not be started" in during["waiting_for"][1]
    pages = contest.site(status=1)
    assert "ada could not be started" in pages["index.html"]
    assert "in the table from before the deadline" in page_of(pages, "bots/ada")
    assert not any("final-1" in name + text for name, text in pages.items())

    contest.unstartable.clear()
    pages = contest.site()
    said = arena("standings", "league", "--csv")
    grades = {row["bot"]: row for row in csv.DictReader(io.StringIO(said.out))}
    assert {bot: (row["state"], row["games"]) for bot, row in grades.items()} == {
        "ada": ("playing", "6"),
        "ben": ("playing", "6"),
        "'=cy": ("broken", "0"),
        "dee": ("absent", "0"),
    }
    assert "identical files: ada, ben" in said.err
    assert "The contest is closed" in pages["index.html"]
    assert f"{float(grades['ben']['win_rate']):.1%}" in pages["index.html"]
    assert not any("identical" in text for text in pages.values())
    assert arena("review", "league", "--json").json["games_in_log"] == 6
    exported = arena("export", "league", "--out", "-").out.splitlines()
    assert {Path(json.loads(line)["log"]).parent.name for line in exported} == {"final-1"}
    arena("report", "league")
    assert "<dd>6</dd>" in Path("league/report.html").read_text()


def test_an_entrants_pages_have_the_tables_own_figures_and_say_which_table(contest):
    contest.upload("ada", "expert")
    contest.upload("ben", "ben")
    edit_config(games=10, final=40)
    contest.update()
    pass_the_deadline()
    page = plain(page_of(contest.site(), "bots/ada"))
    ada = contest.said.json["standings"][0]
    assert "of 2 in the final" in page
    assert re.search(rf"playing .* 40 \{ada['elo']:+.0f} ±", page)
    own = plain(contest.own_page("ada"))
    assert "In the final it is in place 1 of 2" in own
    assert f"{ada['win_rate']:.1%} of 40 games" in own


def test_a_tie_is_called_a_tie(contest):
    contest.upload("ada", "greedy 1")
    contest.upload("ben", "greedy 2")
    assert "level with ben" in page_of(contest.site(), "bots/ada")
    assert "it shares place 1 of 2, level with ada" in plain(contest.own_page("ben"))


def test_each_page_is_made_from_the_state_and_an_extension_is_news(contest):
    contest.upload("ada", "a1", "a2 broken")
    contest.upload("ben", "b1")
    pass_the_deadline()
    pages = contest.site()
    assert "· The final" in page_of(pages, "matches/final-1")
    assert "Version 1 played the final" in pages["index.html"]
    assert "goes on playing" not in pages["index.html"] + page_of(pages, "bots/ada")

    edit_config(deadline="2999-01-01T12:00Z")
    pages = contest.site()
    assert "A final that was set aside" in page_of(pages, "matches/final-1")
    assert "2999 at 12:00 UTC, so the final is set aside" in pages["index.html"]
    assert "Version 1 goes on playing" in pages["index.html"]

    edit_config(entrants=["ben", "=cy"])
    index = plain(contest.site()["index.html"])
    assert "Too few entries are left for a table" in index
    assert "ada was retired" in index
    assert "Broken entries" not in index


def test_uploads_that_come_too_often_are_refused_for_a_while(contest):
    async def act(runner):
        async def send():
            async with runner.uploads.turn(runner.league.entrants["ada"]):
                await trio.sleep(1)

        for _ in range(10):
            await send()
        with pytest.raises(Rejection, match="Try again in 51 s"):
            await send()
        await trio.sleep(51)
        await send()

    contest.update()
    runner = contest.runner()
    trio.run(act, runner, clock=trio.testing.MockClock(autojump_threshold=0))
    runner.folder.close()


def test_an_entrants_page_states_the_limits_and_an_upload_past_its_quota_is_refused(contest):
    edit_config(quota="1MB", sandbox=True, processes=32)
    contest.upload("ada", *range(10))
    with pytest.raises(Rejection, match="the quota of 1 MB has no room"):
        contest.upload("ada", "one more")
    assert len(list(Path("league/uploads").glob("*/*"))) == 10
    page = plain(contest.own_page("ada"))
    assert "1,536 MB of memory, 32 processes and threads, and 512 MB of disk" in page
    assert "a quota of 1 MB. You have used 1 MB" in page


def test_a_page_follows_the_games_rival_by_rival_and_keeps_its_links(contest):
    as_folder("entries/ada", bot_files(note="ada"))
    assert "has passed its check, and has no games yet" in contest.site()["index.html"]
    as_folder("entries/ben", bot_files(note="ben"))
    edit_config(games=40)
    first = contest.site()

    as_folder("entries/zed", bot_files(note="expert"))
    pages = contest.site()
    match_up = page_of(pages, "matches/ada-vs-zed")
    cited = re.findall(r'One cost ([\d.]+)%, in <a href="\.\./(games/.*?)">', match_up)
    assert cited
    for cost, name in cited:
        (game,) = json.loads(re.search(r'id="games">(.*?)</script>', pages[name])[1])
        (shown,) = (j for j in game["views"]["all"]["judged"] if j["step"] == game["start"])
        assert (f"{100 * shown['cost']:.1f}", bool(shown["why"])) == (cost, True)
    assert "<b>zed</b> wins this match-up" in match_up
    assert re.search(r"In the hand</b>, zed gains \d\.\d\d ±", match_up)
    assert "ada, in all: " in match_up
    assert "matches/ada-vs-zed" in page_of(pages, "bots/ada")
    assert "a sample of 80 games" in page_of(pages, "bots/ada")

    as_folder("entries/ben", bot_files(note="broken"))
    assert "Version 1 goes on playing" in page_of(contest.site(), "bots/ben")
    edit_config(entrants=["ada"], bots=["entries/[az]*"])
    pages = contest.site()
    assert first.keys() <= pages.keys()
    assert 'id="outdated"' in page_of(pages, "matches/ada-vs-ben")
    for words in ("Its last record", "matches/ada-vs-ben"):
        assert words in page_of(pages, "bots/ben")


def test_games_to_watch_are_chosen_from_all_the_games_and_forfeits_are_pointed_out(contest):
    for name in ("ada", "ben"):
        contest.upload(name, name)
    edit_config(games=300)
    contest.update()
    edit_config(games=2)
    (log,) = Path("league/logs").iterdir()
    header, *games = map(json.loads, log.read_text().splitlines())
    close = [game for game in games if sorted(game["scores"]) == [20, 21]]
    kept = [game for game in games if game not in close[:-1]]
    last = next(game for game in reversed(kept) if game not in close)
    deal = last["deals"][0] | {"thrown": [None, None], "plays": "", "scores": [0, 0]}
    seat = 1 - deal["dealer"]
    last |= {"deals": [deal], "winner": 1 - seat, "scores": [21 * (n != seat) for n in (0, 1)]}
    last |= {"points": None, "fault": {"seat": seat, "kind": "crash", "request": "discard"}}
    log.write_text("".join(f"{json.dumps(line)}\n" for line in [header, *kept]))
    assert close[-1]["game"] > 200
    match_up = page_of(contest.site(), "matches/")
    assert f"wins by 1 <small>Game {close[-1]['game']}<" in match_up
    assert f"crash <small>Game {last['game']}<" in match_up
    warnings = contest.said.json["warnings"]
    assert f"Version 1 of {last['seats'][seat]} has forfeited 1 of its" in warnings[-1]


def test_a_new_version_is_told_its_difference_from_the_last(contest):
    edit_config(games=100)
    contest.upload("ben", "greedy")
    contest.upload("ada", "random")
    contest.update()
    contest.upload("ada", "expert")
    assert "Version 2 is stronger than version 1: +" in page_of(contest.site(), "bots/ada")


@pytest.mark.parametrize(
    ("players", "page", "words"),
    [
        (4, "index.html", "dream is a partnership: ben plays with expert as its partner"),
        (4, "games/", "ben has expert as its partner"),
        (3, "index.html", "a win rate of a third is level"),
        (2, "index.html", "the leader need not have the best win rate"),
    ],
)
def test_partners_and_measures_are_explained_where_they_stand(stand_in, players, page, words):
    as_folder("ben", bot_files(note="ben"))
    dream = {"pair": ["./ben", "expert"]} if players == 4 else {"dir": "ben"}
    bots = [dream | {"name": "dream"}, "greedy", "random"]
    league_config(bots, rules={"players": players, "target": 21})
    assert any(words in text for name, text in stand_in.site().items() if name.startswith(page))
