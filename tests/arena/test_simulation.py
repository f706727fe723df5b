"""The league keeps its promises in simulated contests, and the simulator finds known faults."""

import pytest
from msgspec.structs import replace

from arena.league.core import enrolment, events, ownership, submissions
from arena.league.core.league import League
from simulator import FAULT, simulate


@pytest.mark.slow
def test_two_thousand_contests_keep_the_promises():
    simulate(range(2000))


def test_contests_with_rare_turns_keep_the_promises():
    """Somebody comes back after a deadline that was moved earlier while they were away."""
    simulate([3543])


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


def leave_work_with_its_first_team(monkeypatch):
    monkeypatch.setattr(ownership, "_inherit", lambda *_: None)


def retire_a_finalist_who_leaves_the_list(monkeypatch):
    unlist = enrolment._unlist

    def unlisting(league, entrant):
        unlist(league, entrant)
        entrant.retired |= bool(entrant.listing.people)

    monkeypatch.setattr(enrolment, "_unlist", unlisting)


@pytest.mark.parametrize(
    ("put_back", "found", "first"),
    [
        (order_uploads_by_when_they_are_unpacked, "wrong finalist", 0),
        (blame_the_machine_for_a_missing_tool, "the contest never ends", 12),
        (follow_the_config_when_closed, "a closed (table has changed|contest has opened)", 246),
        (leave_work_with_its_first_team, "an edit has taken somebody's work", 0),
        (retire_a_finalist_who_leaves_the_list, "a closed table has changed", 0),
    ],
)
def test_it_finds_a_fault_that_is_put_back(monkeypatch, put_back, found, first):
    put_back(monkeypatch)
    with pytest.raises(AssertionError, match=found):
        simulate(range(first, 1000))
