"""The league keeps its promises in simulated contests, and the simulator finds known faults."""

import pytest
from msgspec.structs import replace

from arena.league.core import League, enrolment, events, submissions
from simulator import FAULT, simulate


@pytest.mark.slow
def test_two_thousand_contests_keep_the_promises():
    simulate(range(2000))


def test_contests_with_rare_turns_keep_the_promises():
    """A deadline goes back and forth past a dropped build, and a retired entrant uploads."""
    simulate([686, 1293, 1764])


def test_a_few_contests_keep_the_promises():
    simulate(range(2000, 2020))


def order_uploads_by_when_they_are_unpacked(monkeypatch):
    monkeypatch.setattr(submissions, "insort", lambda items, item, key: items.append(item))


def blame_the_machine_for_a_missing_tool(monkeypatch):
    apply = League.apply

    def blocking(league, event, now):
        is_missing = isinstance(event, events.CheckEnded) and event.tool
        return apply(league, events.CheckBlocked(event.check, FAULT) if is_missing else event, now)

    monkeypatch.setattr(League, "apply", blocking)


def follow_the_config_when_closed(monkeypatch):
    follow = enrolment.follow_config

    def following(league):
        if league.final and league.final.games != league.config.terms.final_games:
            league.record.terms = replace(
                league.config.terms, deadline=league.record.terms.deadline
            )
            league.reopen()
        follow(league)

    monkeypatch.setattr(enrolment, "follow_config", following)


@pytest.mark.parametrize(
    ("put_back", "found", "first"),
    [
        (order_uploads_by_when_they_are_unpacked, "wrong finalist", 0),
        (blame_the_machine_for_a_missing_tool, "the contest never ends", 0),
        (follow_the_config_when_closed, "a closed (table has changed|contest has opened)", 250),
    ],
)
def test_it_finds_a_fault_that_is_put_back(monkeypatch, put_back, found, first):
    put_back(monkeypatch)
    with pytest.raises(AssertionError, match=found):
        simulate(range(first, 1000))
