"""Turn a two-player view into the row of numbers that the model reads."""

from functools import lru_cache

from bots.champion import plays as v
from bots.champion.model import COUNT_POINTS, NONE, TARGET, Model
from bots.kit import show_points
from referee.cribbage import DECK, KEPT, MAX_COUNT, CountReset, Played, View, rank, value

RANK_OF = {card: rank(card) - 1 for card in DECK}


def needs_of(view: View) -> list[int]:
    """Return what each side needs, from the seat's own round to its left.

    Beyond 121 to go, the lead is kept and the distance is not.
    """
    seats = ((view.seat + side) % view.players for side in range(view.rules.sides))
    needs = [view.rules.target - view.scores[seat] for seat in seats]
    excess = max(needs) - TARGET
    return [max(need - excess, min(need, 30)) for need in needs] if excess > 0 else needs


def own_and_other_score(view: View) -> tuple[int, int]:
    """Return the two scores as if the game were to 121."""
    if view.rules.target == TARGET:
        return view.scores[view.seat], view.scores[1 - view.seat]
    ours, theirs = needs_of(view)
    return TARGET - ours, TARGET - theirs


@lru_cache(maxsize=1 << 16)
def _after(model: Model, tail: int, count: int, rank: int) -> tuple[int, int]:
    """Return the next tail, and a bit for each rank that would have pegged more."""
    offered = model.tail_points[tail] + COUNT_POINTS[count]
    return int(model.next_tail[tail, rank]), int((offered[:13] > offered[rank]) @ v.RANK_BITS)


def position_of(model: Model, view: View) -> list[int]:
    assert view.starter
    row = [0] * v.WIDTH
    theirs: list[int] = []
    top = under = NONE
    tail = count = 0
    for event in view.history:
        if isinstance(event, Played):
            top, under = RANK_OF[event.card], top
            tail, passed_up = _after(model, tail, count, top)
            count += value(event.card)
            if event.seat != view.seat:
                theirs.append(top)
                row[v.PASSED_UP] |= passed_up
        elif isinstance(event, CountReset):
            top = under = NONE
            tail = count = row[v.SAID_GO] = 0
        elif event.seat != view.seat:
            row[v.FLOOR] = max(row[v.FLOOR], MAX_COUNT - count)
            row[v.SAID_GO] = 1

    kept = view.kept if len(view.hand) < KEPT else view.hand
    row[v.ROLE] = int(view.own_crib)
    row[v.OURS], row[v.THEIRS] = own_and_other_score(view)
    row[v.STARTER] = RANK_OF[view.starter]
    row[v.SHOW] = show_points(kept, view.starter)
    row[v.THROWN_LOW], row[v.THROWN_HIGH] = map(RANK_OF.__getitem__, view.thrown)
    row[v.TAIL] = tail
    row[v.COUNT] = count
    row[v.TOP] = top
    row[v.UNDER] = under
    row[v.LEFT] = KEPT - len(theirs)
    row[v.HAND] = [RANK_OF[card] for card in view.hand] + [NONE] * (KEPT - len(view.hand))
    row[v.PLAYED] = theirs + [NONE] * (KEPT - len(theirs))
    unseen = [4] * 13
    for seen in (*map(RANK_OF.__getitem__, (*kept, *view.thrown, view.starter)), *theirs):
        unseen[seen] -= 1
    row[v.UNSEEN] = unseen
    return row
