"""Turn two-player requests into the numbers that the model reads."""

from functools import lru_cache

from bots.champion import _plays as v
from bots.champion._model import COUNT_POINTS, NONE, TARGET, Model
from bots.kit import Play, Request, show_points
from referee._cards import RANK, VALUE

_RANK = {card: rank - 1 for card, rank in RANK.items()}


def own_and_other_score(request: Request) -> tuple[int, int]:
    """The scores that leave both sides as far from 121 as they are from the target.

    Beyond 121 to go, the lead is kept and the distance is not.
    """
    scores, seat = request.scores, request.seat
    if request.target == TARGET:
        return scores[seat], scores[1 - seat]
    needs = request.target - scores[seat], request.target - scores[1 - seat]
    excess = max(max(needs) - TARGET, 0)
    ours, theirs = (TARGET - max(need - excess, min(need, 30)) for need in needs)
    return ours, theirs


@lru_cache(maxsize=1 << 16)
def _after(model: Model, tail: int, count: int, rank: int) -> tuple[int, int]:
    """The next tail, and a bit for each rank that would have pegged more."""
    offered = model.tail_points[tail] + COUNT_POINTS[count]
    return int(model.next_tail[tail, rank]), int((offered[:13] > offered[rank]) @ v.RANK_BITS)


def view_of(model: Model, request: Play) -> list[int]:
    view = [0] * v.WIDTH
    seat, starter, kept = str(request.seat), request.starter, request.hand
    hand, thrown = [_RANK[card] for card in kept], [_RANK[card] for card in request.thrown]
    theirs: list[int] = []
    top = under = NONE
    tail = count = 0
    for step in request.history:
        card = step[2:]
        if step == "reset":
            top = under = NONE
            tail = count = view[v.SAID_GO] = 0
        elif card == "go":
            if step[0] != seat:
                view[v.FLOOR], view[v.SAID_GO] = max(view[v.FLOOR], 31 - count), 1
        else:
            top, under = _RANK[card], top
            tail, passed_up = _after(model, tail, count, top)
            count += VALUE[card]
            if step[0] == seat:
                kept.append(card)
            else:
                theirs.append(top)
                view[v.PASSED_UP] |= passed_up

    view[v.ROLE] = int(request.own_crib)
    view[v.OURS], view[v.THEIRS] = own_and_other_score(request)
    view[v.STARTER], view[v.SHOW] = _RANK[starter], show_points(kept, starter)
    view[v.THROWN_LOW], view[v.THROWN_HIGH] = thrown
    view[v.TAIL], view[v.COUNT], view[v.TOP], view[v.UNDER] = tail, count, top, under
    view[v.LEFT] = 4 - len(theirs)
    view[v.HAND] = hand + [NONE] * (4 - len(hand))
    view[v.PLAYED] = theirs + [NONE] * (4 - len(theirs))
    unseen = [4] * 13
    for rank in (*map(_RANK.__getitem__, kept), *thrown, _RANK[starter], *theirs):
        unseen[rank] -= 1
    view[v.UNSEEN] = unseen
    return view
