"""`expert` is a sound club player.

It minds the crib and the next seat's reply, but not the board.
"""

from functools import cache, lru_cache, partial
from itertools import combinations_with_replacement, starmap
from math import comb

from bots.house.greedy import best, splits
from bots.kit import Bot, Card, Discard, Play, mean_show, pegging_points, rank
from bots.kit.helpers import rank_points
from referee.cribbage import DECK, RANKS, Move, View, playable, total


@cache
def crib_worth(*thrown: Card) -> float:
    return _crib_worth("".join(thrown)[::2])


@cache
def _crib_worth(ranks: str) -> float:
    """Return the mean crib, without suits, that some thrown ranks make with random cards."""
    points = ways = 0
    for others in combinations_with_replacement(RANKS, 4 - len(ranks)):
        weight = 1
        for other in set(others):
            weight *= comb(4 - ranks.count(other), others.count(other))
        points += weight * _over_all_starters("".join(sorted([*ranks, *others], key=RANKS.index)))
        ways += weight
    return points / ways / 48 + ranks.count("J") / 4


@cache
def _over_all_starters(ranks: str) -> int:
    hand = [each + "C" for each in ranks]
    return sum((4 - ranks.count(cut)) * rank_points([*hand, cut + "C"]) for cut in RANKS)


@lru_cache(maxsize=1 << 17)
def scoring_replies(pile: str) -> list[tuple[int, str]]:
    """Return the ranks that would peg on a pile of these ranks, with their points, best first."""
    cards = [each + "C" for each in pile]
    return _best_first(*map(partial(pegging_points, cards), _fitting(total(cards))))


@cache
def _fitting(count: int) -> tuple[Card, ...]:
    return playable(DECK[::4], count)


@cache
def _best_first(*points: int) -> list[tuple[int, str]]:
    return sorted((pair for pair in zip(points, RANKS, strict=False) if pair[0]), reverse=True)


@cache
def holding_none(unseen: int, held: int) -> list[float]:
    """Return the chance that a hand has only harmless cards, by how many of those are unseen."""
    return [comb(harmless, held) / comb(unseen, held) for harmless in range(unseen + 1)]


@lru_cache(maxsize=1 << 12)
def next_to_play(seat: int, players: int, played: tuple[int, ...]) -> tuple[int, int]:
    """Return the next seat with cards, and how many it holds. `played` has a seat for each card."""
    following = [(seat + step) % players for step in range(1, players)]
    replier = next((other for other in following if played.count(other) < 4), following[0])
    return replier, 4 - played.count(replier)


class Expert(Bot):
    def discard(self, request: Discard) -> Move:
        # With three players, a rival's crib is set against only one of two rivals.
        share = 1 if request.own_crib else -0.5 if request.players == 3 else -1
        keeps, throws = splits(request.hand)
        shows = map(mean_show, keeps, throws)
        cribs = starmap(crib_worth, throws)
        return best(throws, [show + share * next(cribs) for show in shows])

    def play(self, request: Play | View) -> Card:
        seat = request.seat
        players = request.players
        pile = request.pile
        legal = request.legal
        seats, cards = tuple(zip(*request.played)) or ((), ())  # noqa: B905
        replier, held = next_to_play(seat, players, seats)
        share = 1 if players == 4 and replier == seat ^ 2 else -0.5 if players == 3 else -1
        seen = "".join([*request.hand, *request.thrown, request.starter or "", *cards])
        unseen = 52 - len(seen) // 2
        ranks = "".join(pile)[::2]
        none_of = holding_none(unseen, held)
        worths = []
        for card in legal:
            reply = 0.0
            harmless = unseen
            for points, each in scoring_replies(ranks + card[0]):  # it makes the best that it holds
                before = harmless
                harmless = harmless - 4 + seen.count(each)
                reply += points * (none_of[before] - none_of[harmless])
            # High cards go first, which saves the low ones for a go.
            worths.append(pegging_points(pile, card) + share * reply + 0.015 * rank(card))
        return best(legal, worths)
