import random
import re

import pytest

from arena.narration.narrator import Narrator
from arena.narration.words import seat_names
from referee.cribbage.events import Dealt, Played, Shown, StarterTurned, Won
from referee.cribbage.game import Game
from referee.cribbage.rules import Rules
from referee.formats.log import FaultRecord
from referee.match.replay import Replay
from support import finish, tables


@pytest.mark.parametrize("players", [2, 3, 4])
def test_a_seat_is_told_of_no_card_before_it_is_played_turned_or_shown(players):
    rules, rng = Rules(players, 61), random.Random(1)
    (table, *_) = tables(rules, "abc"[: rules.sides], b"k", range(1, 2))
    events = Replay(rules, finish(table, rng).record()).events()
    for seat in range(players):
        narrator = Narrator(rules, "wxyz"[:players], seat)
        for event in events:
            match event:
                case Dealt():
                    seen = set(event.hands[seat])
                case Played() | StarterTurned():
                    seen.add(event.card)
                case Shown():
                    seen.update(event.cards)
            step = narrator.tell(event)
            assert set(re.findall(r"\b[A2-9TJQK][CDHS]\b", repr(step))) <= seen
            assert None not in step.hands[seat]
        assert tuple(step.scores) == table.game.scores[: rules.sides]


def test_a_pairs_seats_have_its_bots_names():
    sides = ["expert+random", "c++"] * 2
    assert seat_names(sides) == ["expert", "c++/1", "random", "c++/3"]


def test_every_seat_is_told_who_forfeited():
    narrator = Narrator(Rules(3), ["a", "b", "c"], onlooker=0)
    narrator.tell(Game(Rules(3), 1).deal.dealt)
    text = narrator.tell(Won(1), FaultRecord(2, "crash", "it held 5H")).text
    assert text.startswith("c forfeits. b wins")
