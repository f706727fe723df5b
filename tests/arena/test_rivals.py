"""In a large league each entrant meets a sample of the others, and the ratings still hold."""

import random
from collections import Counter
from itertools import combinations, pairwise
from pathlib import Path

import pytest

from arena.league.core.pairings import meetings, number_of_meetings
from arena.stats.standings import summarise
from arena.stats.tally import Tally
from leagues import edit_config, in_seconds, pass_the_deadline
from referee.cribbage.rules import Rules
from referee.formats.log import GameRecord, new_header
from support import as_folder, bot_files, league_config, slow


def names(number):
    return [f"e{each}" for each in range(number)]


def is_connected(found, entrants):
    reached, before = set(found[0]), None
    while reached != before:
        before = set(reached)
        reached.update(*(meeting for meeting in found if not reached.isdisjoint(meeting)))
    return reached == set(entrants)


@pytest.mark.parametrize("sides", [2, 3])
def test_up_to_31_all_play_all(sides):
    assert meetings(names(31), sides, 30, "s") == list(combinations(sorted(names(31)), sides))


@pytest.mark.parametrize(("size", "rivals"), [(32, 30), (45, 30), (301, 7), (9, 2), (1000, 30)])
def test_beyond_that_each_meets_as_many_rivals_as_it_should_or_one_more(size, rivals):
    found = meetings(names(size), 2, rivals, "s")
    met = Counter(name for meeting in found for name in meeting)
    assert set(met.values()) <= {rivals, rivals + 1}
    assert is_connected(found, names(size))
    assert len(found) == pytest.approx(number_of_meetings(size, 2, rivals), rel=0.02)
    assert (
        found
        == meetings(names(size)[::-1], 2, rivals, "s")
        != meetings(names(size), 2, rivals, "t")
    )


def test_with_three_players_each_has_as_many_matches():
    found = meetings(names(1000), 3, 30, "s")
    assert set(Counter(name for meeting in found for name in meeting).values()) == {21}
    assert is_connected(found, names(1000))


@pytest.mark.parametrize("sides", [2, 3])
def test_a_newcomer_brings_few_matches_that_are_not_its_own(sides):
    tables = [set(meetings(names(size), sides, 30, "s")) for size in range(300, 311)]
    assert sum(len(after - before) for before, after in pairwise(tables)) < 10 * 45


def test_a_large_league_plays_only_its_sample_and_is_ranked_by_rating(stand_in):
    for name in names(9):
        as_folder(f"entries/{name}", bot_files(note=name))
    league_config(rivals=4, games=2, deadline=in_seconds(3600))
    figures = stand_in.update()
    assert "the final takes 36 games" in stand_in.said.err
    assert (figures["ranked_by"], figures["played"]) == ("elo", figures["games"])
    assert {row["games"] for row in figures["standings"]} <= {8, 10}
    pass_the_deadline()
    matches = stand_in.update()["matches"]
    edit_config(bots=[f"entries/{name}" for name in names(8)])
    figures = stand_in.update("--withdraw", "e8")
    assert figures["matches"] == [match for match in matches if "e8" not in match["bots"]]


@pytest.mark.parametrize(("size", "leagues"), [(60, 2), slow(300, 4)])
def test_the_intervals_of_a_sampled_table_cover_known_strengths(size, leagues):
    rng, covered, luck = random.Random(1), [], 0
    for number in range(leagues):
        elo = {name: rng.gauss(0, 60) for name in names(size)}
        tallies = []
        for pair in meetings(list(elo), 2, 30, str(number)):
            tallies.append(tally := Tally(Path("-".join(pair)), new_header([*pair], Rules(), 0)))
            chance = 1 / (1 + 10 ** ((elo[pair[1]] - elo[pair[0]]) / 400))
            for game in range(20):
                luck = 1 - luck if game % 2 and rng.random() < 0.5 else rng.random()
                seats = [*pair][:: -1 if game % 2 else 1]
                winner = seats.index(pair[luck > chance])
                scores, points = [100 + 21 * (s == winner) for s in (0, 1)], [(0,) * 7] * 2
                tally.add(GameRecord(game + 1, game // 2 + 1, seats, b"[]", scores, winner, points))
        mean = sum(elo.values()) / size
        rows = summarise(tallies).standings
        covered += [row.elo_ci[0] < elo[row.bot] - mean < row.elo_ci[1] for row in rows]
    share, error = sum(covered) / len(covered), (0.95 * 0.05 / len(covered)) ** 0.5
    print(share)
    assert share == pytest.approx(0.95, abs=2.5 * error)
