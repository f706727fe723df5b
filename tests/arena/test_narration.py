import random
import re

import pytest

from arena.ui.narration import Narrator
from referee.cribbage import Dealt, Played, Rules, Shown, StarterTurned
from referee.match import Replay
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
