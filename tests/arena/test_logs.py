"""Standings, replay and verification, from logs alone."""

import csv
import gzip
import io
import json
import random
import shutil
from pathlib import Path

import pytest

from arena.ui.terminal.board import board_lines
from bots.house import house_bot
from support import FIXTURES, damaged, write_log


@pytest.fixture
def log():
    return write_log("a.jsonl", {"a": house_bot("greedy"), "b": house_bot("random")}, 6)


def edit(log, change):
    header, *games = map(json.loads, log.read_text().splitlines())
    change(header, games)
    log.write_text("".join(json.dumps(line) + "\n" for line in (header, *games)))


def strip(header, games):
    for line, keys in (
        (header, "format version bots rules"),
        (header["rules"], "players target"),
        *((game, "game round seats deals scores winner") for game in games),
        *((d, "dealer hands thrown starter plays scores extra") for g in games for d in g["deals"]),
    ):
        for key in set(line) - set(keys.split()):
            del line[key]
        line["unknown"] = [1]


@pytest.mark.parametrize("players", [2, 3, 4])
def test_a_log_with_only_the_required_fields_verifies_and_gives_the_same_figures(arena, players):
    names = "abc" if players == 3 else "ab"
    log = write_log("a.jsonl", {name: house_bot("random") for name in names}, 6, players)
    full = arena("standings", log, "--json").out
    edit(log, strip)
    assert "6 games verified" in arena("replay", log, "--verify").out
    assert arena("standings", log, "--json").out == full
    assert " wins 121 to " in arena("replay", log, "--game", 2).out


def swap_in_a_thrown_card(deal):
    deal["plays"] = deal["thrown"][0][:2] + deal["plays"][2:]


@pytest.mark.parametrize(
    ("spoil", "why"),
    [
        (swap_in_a_thrown_card, "illegal play"),
        (lambda deal: deal.update(scores=[1, 1]), "the rules give"),
        (lambda deal: deal.update(dealer=1 - deal["dealer"]), "'s deal"),
        (lambda deal: deal.update(starter=deal["hands"][0][:2]), "twice"),
        (lambda deal: deal.update(plays=deal["plays"][:-3]), "missing"),
        (lambda deal: deal.update(plays=f"{deal['plays']} {deal['starter']}"), "after the play"),
        (lambda deal: deal.update(thrown=deal["thrown"][::-1]), "illegal throw"),
    ],
)
def test_verify_names_the_game_and_the_deal(arena, log, spoil, why):
    edit(log, lambda _, games: spoil(games[3]["deals"][2]))
    error = arena("replay", log, "--verify", status=1).err
    assert "game 4, deal 3: " in error
    assert why in error


@pytest.mark.parametrize("field", ["winner", "scores", "points"])
def test_verify_checks_what_the_standings_rely_on(arena, log, field):
    def spoil(_, games):
        games[0][field] = 1 - games[0][field] if field == "winner" else games[0][field][::-1]

    edit(log, spoil)
    assert field in arena("replay", log, "--verify", status=1).err


def test_the_figures_of_a_log_worked_out_by_hand(arena):
    header = {"format": "cribbage-match", "version": 1, "bots": ["=1+1", "b"]}
    header["rules"] = {"players": 2, "target": 121, "points": [1, 2, 4]}
    games = [
        {"game": n + 1, "round": n // 2 + 1, "seats": ["=1+1", "b"], "deals": [], "winner": 0}
        | {"scores": [121, loser]}
        for n, loser in enumerate((91, 90, 60, 119))
    ]
    games[3]["fault"] = {"seat": 1, "kind": "timeout"}
    Path("a.jsonl").write_text("\n".join(map(json.dumps, (header, *games))))
    first, second = arena("standings", "a.jsonl", "--json").json["standings"]
    assert (first["match_points"], first["skunks_given"], first["double_skunks_given"]) == (
        11,
        3,
        1,
    )
    assert (second["avg_pegs"], second["skunks_taken"], second["forfeits"]) == (90, 3, 1)
    rows = list(csv.DictReader(io.StringIO(arena("standings", "a.jsonl", "--csv").out)))
    assert (rows[0]["bot"], rows[0]["wins"]) == ("'=1+1", "4")


@pytest.mark.parametrize(
    "save",
    [
        lambda data: data.replace(b"\n", b"\r\n"),
        lambda data: b"\xef\xbb\xbf" + data,
        lambda data: b"\n" + data.replace(b"\n", b"\n \n"),
        lambda data: data.rstrip(),
        lambda data: data + data.splitlines()[1][:90],
        lambda data: b"".join(data.splitlines(True)[:1] + data.splitlines(True)[:0:-1]),
        gzip.compress,
    ],
)
def test_a_log_means_the_same_however_it_is_saved(arena, log, save):
    expected = arena("standings", log, "--json").json
    log.write_bytes(save(log.read_bytes()))
    assert arena("standings", log, "--json").json | {"warnings": []} == expected


def test_the_same_log_is_not_counted_twice(arena, log):
    Path("copy.jsonl.gz").write_bytes(gzip.compress(log.read_bytes()))
    Path("0-earlier.jsonl").write_text("".join(log.read_text().splitlines(True)[:3]))
    outcome = arena("standings", ".", log, "--json")
    assert outcome.json["games"] == 6
    assert "count once" in outcome.err


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda header, _: header.update(version=3), "format version 3"),
        (lambda header, _: header.update(format="other"), "not a match log"),
        (lambda _, games: games[1].pop("winner"), "line 3: Object missing required field `winner`"),
        (lambda _, games: games.append(games[0]), "line 8: game 1 is in the log twice"),
        (lambda _, games: games[0].update(note="x" * (5 << 20)), "line 2: over the limit"),
    ],
)
def test_a_bad_log_is_refused_with_its_place(arena, log, change, message):
    edit(log, change)
    assert message in arena("standings", log, status=2).err


def test_damaged_logs_give_results_or_our_own_errors(arena):
    log = write_log("a.jsonl", {"a": house_bot("random"), "b": house_bot("random")}, 2, target=20)
    rng, whole, statuses = random.Random(1), log.read_bytes(), set()
    commands = [("standings", "--json"), ("replay", "--verify"), ("replay", "--game", 1)]
    for _ in range(300):
        log.write_bytes(damaged(whole, rng))
        name, *flags = rng.choice(commands)
        statuses.add(arena(name, log, *flags, status=None).status)
    assert statuses == {0, 1, 2}


def test_a_game_is_told_as_a_player_would_within_eighty_columns(arena, log):
    assert "a (seat 0) 121 to " in arena("replay", log).out
    told = arena("replay", log, "--game", 1).out
    for words in ("holds", "throws", "The starter is", "says go", "fifteen two, fifteen four", "|"):
        assert words in told
    assert max(map(len, told.splitlines())) <= 80
    assert "no game 9" in arena("replay", log, "--game", 9, status=2).err


def test_step_waits_for_enter(arena, log, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("\nq\n"))
    assert arena("replay", log, "--game", 1, "--step").out.count("throws") == 1


def test_the_board_shows_both_pegs_of_each_side():
    (_, first, second), (_, _, later) = board_lines("ab", [7, 121], [0, 90], 121)
    assert first.startswith("a   o ..... .O... ")
    assert "o" not in second.lower()
    assert later.endswith("....o|" + "..... " * 6 + "O")


def test_score_lists_each_combination(arena):
    assert arena("score", "5C", "5d", "5H", "JS", "5S", "--json").json["points"] == 29
    assert arena("score", "2H", "4H", "6H", "8H", "QS", "--crib", "--json").json["points"] == 0
    assert arena("score", "5C", "5D", "5H", "JS", "5S").out.count("2  fifteen") == 8


@pytest.mark.parametrize("folder", sorted((FIXTURES / "runs").iterdir()), ids=lambda p: p.name)
def test_run_folders_of_every_format_version_still_open(arena, folder):
    shutil.copytree(folder, "old")
    assert "all by the rules" in arena("replay", "old", "--verify").out
    before = arena("standings", "old", "--json").json["games"]
    assert arena("resume", "old", "--games", 2 * before, "--json").json["games"] == 2 * before


def test_verify_finds_the_same_on_several_cores(arena, log, monkeypatch):
    monkeypatch.setattr("arena.analysis.verifying._GAMES_AT_ONCE", 1)
    monkeypatch.setattr("arena.parallel.SECONDS_ALONE", 0)
    monkeypatch.setattr("arena.parallel.usable_cores", lambda: 2)
    monkeypatch.delenv("ARENA_TEST")  # the pool's resource tracker lives as long as pytest
    edit(log, lambda _, games: games[4]["deals"][0].update(scores=[1, 1]))
    outcome = arena("replay", log, "--verify", status=1)
    assert "line 6: game 5, deal 1" in outcome.err
    assert "6 games verified, 1 wrong" in outcome.out
