"""A contest's rules and its site, with no process."""

import csv
import io
import json
import math
import os
import re
import shutil
from pathlib import Path

import pytest
import trio

from arena.config import read_league_config
from arena.errors import BadInput
from arena.league import Grounds, LeagueTable, Refusal
from arena.league.format import matches_of
from arena.store import LogFile
from arena.ui.web import publish
from leagues import StandIn, contest_config, in_seconds
from support import as_folder, bot_files, league_config


@pytest.fixture
def contest(monkeypatch):
    contest_config(
        ["ada", "ben", "=cy"], ["entries/*"], deadline=in_seconds(3600), final=6, games=40
    )
    made = StandIn(monkeypatch)
    yield made
    made.league.close()


def set_deadline(seconds):
    config = json.loads(Path("league.yaml").read_text())
    Path("league.yaml").write_text(json.dumps(config | {"deadline": in_seconds(seconds)}))


def site(contest):
    """The text of each page by its name, once the site has been written."""
    publish(contest.runner.snapshot(), math.inf)
    pages = Path("league/site").rglob("*.html")
    return {str(page.relative_to("league/site")): page.read_text() for page in pages}


def page_of(pages, start):
    (text,) = (text for name, text in pages.items() if name.startswith(start))
    return text


@pytest.mark.parametrize(
    "text",
    [
        "name\nAda Lovelace\nZoë\n",
        "\ufeffid;Name ;mail\r\n1;Ada  Lovelace;a,b\r\n;;\r\n2;Zoe\u0308;c\r\n",
        'Class 7,,\n\nid,NAME\n1,"Ada Lovelace"\n2, Zoë\n',
        "sep=\t\nname\tid\nAda Lovelace\t1\nZoë\t2",
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_entrants_are_read_as_a_spreadsheet_saves_them(text, encoding):
    Path("class.csv").write_bytes(text.lstrip("\ufeff" * (encoding == "utf-16")).encode(encoding))
    Path("league.yaml").write_text("entrants: class.csv")
    assert read_league_config(Path("league.yaml")).entrants == ["Ada Lovelace", "Zoë"]


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ("deadline: 2027-03-01", "needs a time of day.*such as 2027"),
        ("deadline: 2027-03-01 17:00", "needs a time zone, such as"),
        ("deadline: next Friday", "must be in ISO 8601"),
        ("final: 100", "after a `deadline`"),
        ("url: example.org", "must be the address"),
        ("entrants: [ada, ADA]", "two entrants are named"),
        ("entrants: [Greedy]", "name of the house bot"),
    ],
)
def test_a_contests_keys_are_refused_with_their_line(keys, cause):
    Path("league.yaml").write_text(f"bots: [greedy]\n{keys}")
    with pytest.raises(BadInput, match=f"line 2: .*{cause}"):
        read_league_config(Path("league.yaml"))


async def test_an_upload_that_is_replaced_is_checked_only_if_the_newer_one_fails(contest):
    for name, notes in (("ada", ["a1", "a2"]), ("ben", ["b1", "b2", "b3 broken"])):
        for note in notes:
            await contest.upload(name, note)
    assert await contest.look() == ["ada joined", "ben broken", "ben joined"]
    assert sorted(contest.checked) == ["a2", "b2", "b3 broken"]
    ben = contest.entrant("ben")
    assert list(map(ben.standing_of, ben.submissions)) == ["skipped", "playing", "broken"]


async def test_an_entrant_can_go_back_but_only_to_its_own_versions(contest):
    for note in ("a1", "a2"):
        await contest.upload("ada", note)
        await contest.look()
    ada = contest.entrant("ada")
    with pytest.raises(Refusal, match="no such version"):
        await contest.desk.go_back(contest.entrant("ben"), ada.versions[0].id)
    await contest.desk.go_back(ada, ada.versions[0].id)
    assert (await contest.look(), contest.checked, ada.number_of(ada.playing)) == (
        ["ada updated"],
        [],
        1,
    )


async def test_what_was_on_time_counts_though_it_is_checked_late_and_after_a_restart(contest):
    await contest.upload("ada", "on time")
    as_folder("entries/dee", bot_files(note="on time too"))
    await trio.sleep(0.05)
    set_deadline(0)
    await trio.sleep(0.05)
    os.utime(as_folder("entries/eve", bot_files(note="backdated")) / "bot.py", (1, 1))
    contest.league.close()
    contest.open()
    with pytest.raises(Refusal) as refusal:
        await contest.upload("ben", "late")
    assert refusal.value.grounds is Grounds.LATE
    assert await contest.look() == ["ada joined", "dee joined", "eve late"]
    assert contest.intake.is_settled

    counted = contest.entrant("dee").playing
    as_folder("entries/dee", bot_files(note="late"))
    assert await contest.look() == ["dee late"]
    assert contest.entrant("dee").playing == counted
    shutil.move("entries/dee", "dee")
    assert await contest.look() == []
    shutil.move("dee", "entries/dee")
    set_deadline(3600)
    assert await contest.look() == ["dee updated", "eve joined"]


async def test_the_final_waits_for_every_check_and_has_cards_of_its_own(contest):
    for name in ("ada", "ben"):
        await contest.upload(name, name)
    contest.held["ben"], record = trio.Event(), contest.league.record
    set_deadline(0)
    contest.league.use(read_league_config(Path("league.yaml")))
    async with trio.open_nursery() as nursery:
        await contest.intake.look(nursery)
        while contest.intake.busy != {"ben"} or "ben" not in contest.checked:
            await trio.sleep(0.01)
        await contest.runner._follow_the_deadline()
        assert not record.in_final
        contest.held["ben"].set()
    cards = [matches_of(record)[0].cards]
    for seconds in (0, 3600, 0):
        set_deadline(seconds)
        await contest.look()
        await contest.runner._follow_the_deadline()
        assert record.in_final == (seconds == 0)
        cards += [matches_of(record, final=True)[0].cards] * record.in_final
    assert len(set(map(tuple, cards))) == 3


async def test_the_final_is_shown_once_it_ends_and_alone_gives_the_grades(contest, arena):
    for name, note in (("ada", "same"), ("ben", "same"), ("=cy", "broken")):
        await contest.upload(name, note)
    contest_config(["ada", "ben", "=cy", "dee"], [], deadline=in_seconds(0), final=6, games=40)
    await contest.look()
    contest.log(40, ada="expert", ben="random")
    await contest.runner._follow_the_deadline()
    contest.log(4, final=True, ada="random", ben="expert").rename("part")
    log = contest.log(6, final=True, ada="random", ben="expert")
    whole = log.read_text()
    shutil.copy("part", log)
    during = arena("standings", "league", "--json").json
    assert (during["phase"], during["games"]) == ("final", 40)
    assert not any("final-1" in name + text for name, text in site(contest).items())

    log.write_text(whole)
    said = arena("standings", "league", "--csv")
    rows = {row["bot"]: row for row in csv.DictReader(io.StringIO(said.out))}
    assert {bot: (row["state"], row["games"]) for bot, row in rows.items()} == {
        "ada": ("playing", "6"),
        "ben": ("playing", "6"),
        "'=cy": ("broken", "0"),
        "dee": ("absent", "0"),
    }
    assert "identical files: ada, ben" in said.err
    pages = site(contest)
    assert "The contest is closed" in pages["index.html"]
    assert f"{float(rows['ben']['win_rate']):.1%}" in pages["index.html"]
    assert not any("identical" in text for text in pages.values())
    assert arena("review", "league", "--json").json["games_in_log"] == 6
    exported = arena("export", "league", "--out", "-").out.splitlines()
    assert {Path(json.loads(line)["log"]) for line in exported} == {log}
    arena("report", "league")
    assert "<dd>6</dd>" in Path("league/report.html").read_text()


async def test_uploads_that_come_too_often_are_refused_for_a_while(contest, autojump_clock):
    async def send():
        async with contest.desk.turn(contest.entrant("ada")):
            await trio.sleep(1)

    for _ in range(10):
        await send()
    with pytest.raises(Refusal, match="Try again in 51 s"):
        await send()
    await trio.sleep(51)
    await send()


async def test_a_page_follows_the_games_rival_by_rival_and_keeps_its_links(contest):
    for name in ("ada", "ben"):
        as_folder(f"entries/{name}", bot_files(note=name))
    await contest.look()
    assert "It takes 2" not in site(contest)["index.html"]
    assert site(contest)["index.html"].count("has passed its check, and has no games yet") == 2
    contest.log(40, ada="greedy", ben="random")
    first = site(contest)

    as_folder("entries/zed", bot_files(note="zed"))
    await contest.look()
    contest.log(40, ada="random", zed="expert")
    pages = site(contest)
    match_up = page_of(pages, "matches/ada-vs-zed")
    assert "<b>zed</b> wins this match-up" in match_up
    assert re.search(r"In the hand</b>, zed gains \d\.\d\d ±", match_up)
    assert "ada gives away" in match_up
    assert "matches/ada-vs-zed" in page_of(pages, "bots/ada")
    assert "a sample of 80 games" in page_of(pages, "bots/ada")

    as_folder("entries/ben", bot_files(note="broken"))
    await contest.look()
    as_folder("entries/ben", bot_files(note="broken too"))
    assert await contest.look() == ["ben broken"]
    contest_config(["ada"], ["entries/[az]*"])
    await contest.look()
    pages = site(contest)
    assert first.keys() <= pages.keys()
    assert 'id="outdated"' in page_of(pages, "matches/ada-vs-ben")
    for words in ("Its last record", "matches/ada-vs-ben", "A cause.", "A <code>fix</code>."):
        assert words in page_of(pages, "bots/ben")


async def test_games_to_watch_are_chosen_from_all_the_games_and_forfeits_are_pointed_out(contest):
    for name in ("ada", "ben"):
        await contest.upload(name, name)
    await contest.look()
    log = contest.log(300, ada="random", ben="random")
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
    match_up = page_of(site(contest), "matches/")
    assert f"wins by 1 <small>Game {close[-1]['game']}<" in match_up
    assert f"crash <small>Game {last['game']}<" in match_up
    warnings = LeagueTable(contest.runner.snapshot()).standings().warnings
    assert f"Version 1 of {last['seats'][seat]} has forfeited 1 of its" in warnings[-1]


async def test_a_new_version_is_told_its_difference_from_the_last(contest):
    await contest.upload("ben", "ben")
    for note, bot in (("a1", "random"), ("a2", "expert")):
        await contest.upload("ada", note)
        await contest.look()
        log = contest.log(100, ada=bot, ben="greedy")
    assert len(list(LogFile(log).games())) == 100
    assert "Version 2 is stronger than version 1: +" in page_of(site(contest), "bots/ada")


@pytest.mark.parametrize(
    ("players", "page", "words"),
    [
        (4, "index.html", "dream is a partnership: ben plays with expert as its partner"),
        (4, "games/", "ben has expert as its partner"),
        (3, "index.html", "a win rate of a third is level"),
        (2, "index.html", "the leader need not have the best win rate"),
    ],
)
async def test_partners_and_measures_are_explained_where_they_stand(
    monkeypatch, players, page, words
):
    as_folder("ben", bot_files(note="ben"))
    dream = (
        {"name": "dream", "pair": ["./ben", "expert"]}
        if players == 4
        else {"name": "dream", "dir": "ben"}
    )
    league_config([dream, "greedy", "random"], rules={"players": players, "target": 21})
    league = StandIn(monkeypatch)
    await league.look()
    league.log(
        6, **dict.fromkeys(["dream", "greedy", "random"][: 3 if players == 3 else 2], "greedy")
    )
    assert any(words in text for name, text in site(league).items() if name.startswith(page))
    league.league.close()


@pytest.mark.parametrize(("uploads", "ends"), [(2, 0.6), (12, 3.25), (100, 15.6)])
async def test_receiving_waits_for_a_rush_of_uploads_but_not_for_ever(
    contest, autojump_clock, uploads, ends
):
    async def arrive():
        for _ in range(uploads):
            contest.intake._arrivals.append(trio.current_time())
            await trio.sleep(0.25)

    async with trio.open_nursery() as nursery:
        nursery.start_soon(arrive)
        await trio.sleep(0.6)
        await contest.intake._let_a_rush_pass()
        assert trio.current_time() == pytest.approx(ends)
