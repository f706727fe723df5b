"""Turn two-player requests into the numbers that the model reads."""

from bots.champion import _plays as v
from bots.champion._model import COUNT_POINTS, NONE, TARGET, Model
from bots.kit import Play, Request, rank, show_points, value


def own_and_other_score(request: Request) -> tuple[int, int]:
    """The scores that leave both sides as far from 121 as they are from the target.

    Beyond 121 to go, the lead is kept and the distance is not.
    """
    scores = request.scores
    needs = request.target - scores[request.seat], request.target - scores[1 - request.seat]
    excess = max(max(needs) - TARGET, 0)
    ours, theirs = (TARGET - max(need - excess, min(need, 30)) for need in needs)
    return ours, theirs


def view_of(model: Model, request: Play) -> list[int]:
    view = [0] * v.WIDTH
    seat, starter = str(request.seat), request.starter
    kept, hand, thrown = request.hand, request.hand, request.thrown
    theirs: list[str] = []
    pile = [NONE, NONE]
    tail = count = 0
    for step in request.history:
        card = step[2:]
        if step == "reset":
            pile = [NONE, NONE]
            tail = count = view[v.SAID_GO] = 0
        elif card == "go":
            if step[0] != seat:
                view[v.FLOOR], view[v.SAID_GO] = max(view[v.FLOOR], 31 - count), 1
        else:
            pile.append(rank(card) - 1)
            if step[0] == seat:
                kept.append(card)
            else:
                theirs.append(card)
                offered = model.tail_points[tail] + COUNT_POINTS[count]
                view[v.PASSED_UP] |= int((offered[:13] > offered[pile[-1]]) @ v.RANK_BITS)
            tail, count = int(model.next_tail[tail, pile[-1]]), count + value(card)

    view[v.ROLE] = int(request.own_crib)
    view[v.OURS], view[v.THEIRS] = own_and_other_score(request)
    view[v.STARTER], view[v.SHOW] = rank(starter) - 1, show_points(kept, starter)
    view[v.THROWN_LOW], view[v.THROWN_HIGH] = (rank(card) - 1 for card in thrown)
    view[v.TAIL], view[v.COUNT], view[v.TOP], view[v.UNDER] = tail, count, pile[-1], pile[-2]
    view[v.LEFT] = 4 - len(theirs)
    for columns, cards in ((v.HAND, hand), (v.PLAYED, theirs)):
        view[columns] = [rank(card) - 1 for card in cards] + [NONE] * (4 - len(cards))
    view[v.UNSEEN] = [4] * 13
    for card in (*kept, *thrown, starter, *theirs):
        view[v.UNSEEN.start + rank(card) - 1] -= 1
    return view
