"""Lays the model and a view out for the search."""

from array import array
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from bots.champion.model import SHOWS, TARGET, VALUES, Model, after_show, trained
from bots.champion.net import Array
from bots.champion.positions import RANK_OF, own_and_other_score
from bots.champion.search.hands import CARDS, FIRST_OF_SIZE, HANDS, NUMBERS, neighbours, tops_of
from bots.champion.search.tree import Search
from bots.kit import pegging_points, show_points
from referee.cribbage import (
    KEPT,
    MAX_COUNT,
    CountReset,
    Move,
    Played,
    View,
)
from referee.fast import load_compiled

HABITS = Path(__file__).with_name("habits.npz")
_ONE_EACH, _FOUR_EACH = array("i", [1] * 13), array("i", [4] * 13)
_SETTINGS = {
    "doubt": 0.2,  # the share of the other seat's plays that are taken to follow no habit
    "unlikely": 0.7,  # a hand of three with less than this share of the mean weight is dropped
    "rare": 0.12,  # a reply that is less likely than this is not followed
}


class Position(NamedTuple):
    ranks: list[int]  # to weigh
    role: int
    ours: int  # score
    theirs: int
    hand: int
    show: int
    starter: int
    crib_at: int  # where the distribution for our throw and this starter begins
    crib_nobs: int
    tail: int
    count: int  # type: ignore[assignment]
    left: int  # cards in their hand
    floor: int  # their goes rule out every card of this value or less
    plays: (
        "array[int]"  # for each card of theirs: its rank, the tail, the count, and if we were out
    )
    unseen: "array[int]"  # copies of each rank
    suited: "array[int]"  # by rank, whether an unseen card follows the suit of all their plays
    flush_points: int  # that those would make
    their_nobs: int
    nobs_unseen: int


def search_position(model: Model, view: View) -> Position:
    assert view.starter
    plays, theirs, played, floor = array("i"), [], [], 0
    tail = count = said_go = 0
    for event in view.history:
        if type(event) is Played:
            its_rank = RANK_OF[event.card]
            if event.seat == view.seat:
                played.append(event.card)
            else:
                plays.extend((its_rank, tail, count, said_go or len(played) == KEPT))
                theirs.append(event.card)
            tail, count = model.next_tail.item(tail, its_rank), count + min(its_rank + 1, 10)
        elif isinstance(event, CountReset):
            tail = count = said_go = 0
        elif event.seat == view.seat:
            said_go = 1
        else:
            floor = max(floor, MAX_COUNT - count)
    kept = (*view.hand, *played)
    seen = {*kept, *view.thrown, view.starter, *theirs}
    unseen, suited, suit = _FOUR_EACH[:], _ONE_EACH[:], theirs[0][1]
    for card in seen:
        unseen[RANK_OF[card]] -= 1
        if card[1] == suit:
            suited[RANK_OF[card]] = 0
    role, starter, nobs = int(view.own_crib), RANK_OF[view.starter], "J" + view.starter[1]
    low, high = map(RANK_OF.__getitem__, view.thrown)
    return Position(
        sorted(set(map(RANK_OF.__getitem__, view.legal))),
        role,
        *own_and_other_score(view),
        NUMBERS[tuple(map(RANK_OF.__getitem__, view.hand))],
        show_points(kept, view.starter),
        starter,
        SHOWS * (((role * 13 + low) * 13 + high) * 13 + starter),
        nobs in view.thrown,
        tail,
        count,
        KEPT - len(theirs),
        floor,
        plays,
        unseen,
        suited,
        ("".join(theirs).count(suit) == len(theirs)) * (4 + (suit == view.starter[1])),
        nobs in theirs,
        nobs not in seen,
    )


def new_search(model: Model, habits: Mapping[str, Array], compiled: bool = True) -> Search:
    """`_training/imitation.py` makes the `habits`, and says what they are."""
    more, less = neighbours()
    whole = {
        "cards": CARDS,
        "first_of_size": np.array(FIRST_OF_SIZE),
        "kinds": np.array([len(set(hand)) for hand in HANDS]),
        "more": more,
        "less": less,
        "values": VALUES,
        "next_tail": model.next_tail,
        "tail_points": model.tail_points,
        "tops": tops_of(model.next_tail),
        "shows": model.show[tuple(CARDS.clip(0, 12).T)],
    }
    # A point is always a gain, however flat or noisy the table of chances is.
    after = np.minimum.accumulate(np.maximum.accumulate(after_show(model.wins), 0), 1)
    after, lead = after.astype(float), np.subtract.outer(np.arange(TARGET), np.arange(len(after)))
    after[:TARGET] += 1e-6 * (0.58 + lead / 310 - after[:TARGET])
    cribs = model.cribs.astype(float)
    real = {"after_show": after, "cribs": cribs / cribs.sum(-1, keepdims=True), **habits}
    module, _ = load_compiled("bots.champion.search._tree") if compiled else (None, "")
    tables: dict[str, Any] = {n: array("i", t.astype(np.intc).tobytes()) for n, t in whole.items()}
    tables |= {name: array("d", table.astype(float).tobytes()) for name, table in real.items()}
    if not module:  # Python reads a list faster
        tables = {name: t.tolist() if len(t) < 200_000 else t for name, t in tables.items()}
    return (module.Search if module else Search)(tables | _SETTINGS)


@cache
def trained_search() -> Search:
    with np.load(HABITS, allow_pickle=False) as habits:
        return new_search(trained(), habits)


def can_search(view: View) -> bool:
    """From a seat's second card on. Before it there is little to infer, and much to search."""
    return view.starter is not None and len(view.hand) < KEPT


def weigh_by_search(search: Search, model: Model, view: View) -> dict[Move, float]:
    """Of equal cards, the one that pegs most comes first."""
    position = search_position(model, view)
    chances = dict(zip(position.ranks, search.weigh(position), strict=True))
    cards = sorted(view.legal, key=lambda card: -pegging_points(view.pile, card))
    return {(card,): round(chances[RANK_OF[card]], 13) for card in cards}
