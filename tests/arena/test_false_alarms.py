"""Equal bots are told apart no more often than `docs/statistics.md` says."""

from itertools import combinations
from pathlib import Path

import numpy as np
import pytest

from arena.stats.standings import summarise
from arena.stats.sums import COLUMNS, RoundSums
from arena.stats.tally import Tally, TallyRecord
from referee.cribbage.rules import Rules
from referee.formats.log import new_header
from support import slow


def match(first, second, wins, shared):
    """The tally of rounds in which `first` has these wins."""
    header = new_header([first, second], Rules(), 0)
    header.cards = "same" if shared else None
    rest, sums = (0,) * (COLUMNS - 3), RoundSums(2, keep_rows=shared)
    sums.add([(2, w, w, *rest, 2, 2 - w, 2 - w, *rest) for w in wins.tolist()], range(len(wins)))
    sides = Tally(Path(), header).record().sides
    record = TallyRecord(header, 2 * len(wins), 1, sides, sums.record())
    return Tally.from_record(Path(first, second), record)


def sweep(rng, candidates, rounds, own_luck):
    """Each game goes by its cards, but for the share that goes by the candidate's own luck."""
    names, cards = [f"c{n}" for n in range(candidates)], rng.random((rounds, 2)) < 0.6
    games = (
        np.where(rng.random(cards.shape) < own_luck, rng.random(cards.shape) < 0.6, cards)
        for _ in names
    )
    tallies = [
        match(name, "rival", won.sum(1), True) for name, won in zip(names, games, strict=True)
    ]
    return summarise(tallies, candidates={name: {} for name in names})


def at_most_one_in_twenty(alarms, trials):
    """Allowing for the simulation's own chance, which passes this less than once in a hundred."""
    return alarms <= 0.05 * trials + 2.4 * (0.0475 * trials) ** 0.5


@pytest.mark.parametrize(
    ("candidates", "trials", "own_luck"),
    [(2, 300, 0.03), (2, 300, 0.6), (12, 100, 0.03), (50, 20, 0.6)],
)
def test_a_sweep_of_equal_candidates_seldom_claims_a_gap(candidates, trials, own_luck):
    rng = np.random.default_rng(candidates)
    found = [sweep(rng, candidates, 100, own_luck) for _ in range(trials)]
    assert at_most_one_in_twenty(sum(any(g.gap_ci[1] < 0 for g in s.sweep) for s in found), trials)
    assert at_most_one_in_twenty(sum("is best" in s.headline for s in found), trials)


@pytest.mark.parametrize(("bots", "trials"), [(2, 400), (4, 200), (12, 40), slow(50, 8)])
def test_a_round_robin_of_equal_bots_seldom_has_a_winner(bots, trials):
    rng, alarms = np.random.default_rng(bots), 0
    for _ in range(trials):
        pairs = combinations(map(str, range(bots)), 2)
        tallies = [match(*pair, rng.choice(3, 50, p=[0.16, 0.68, 0.16]), False) for pair in pairs]
        alarms += "first" in summarise(tallies).headline
    assert at_most_one_in_twenty(alarms, trials)


@pytest.mark.parametrize("seed", range(5))
def test_candidates_that_play_alike_are_level(seed):
    found = sweep(np.random.default_rng(seed), 12, 200, own_luck=0)
    assert not any(row.apart_from_next for row in found.standings[:11])
    assert found.headline == "All 12 candidates are level"


def test_a_real_gap_is_still_found_among_many():
    rng, names = np.random.default_rng(1), [f"c{n}" for n in range(12)]
    cards = rng.random((1000, 2))
    tallies = [
        match(name, "rival", (cards < 0.5 + 0.05 * (name == "c3")).sum(1), True) for name in names
    ]
    best, *others = summarise(tallies, candidates={name: {} for name in names}).sweep
    assert (best.bot, all(gap.gap_ci[1] < 0 for gap in others)) == ("c3", True)
