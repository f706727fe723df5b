"""`expert` is a sound club player. It minds the crib and the next reply, but not the board."""

from functools import cache
from itertools import combinations
from math import inf, perm
from typing import TYPE_CHECKING

from bots.kit import Bot, Discard, Play
from bots.kit.helpers import number_of, set_of
from referee.cribbage.cards import RANKS, Card, Move
from referee.cribbage.rules import KEPT
from referee.fast import bits

if TYPE_CHECKING:
    from referee.cribbage.view import View

_MEAN_CRIBS = [0.0] * 182  # by the ranks that are thrown, as they are worked out
_JACK = RANKS.index("J")
# Replies that peg the same are added up in this order. Another would round some ties the other way.
_REPLY_ORDER = [0] * 13
_REPLY_ORDER[:] = [RANKS.index(letter) for letter in "TQKJA98765432"]


def _with_rank(cards: bits.Cards, rank: int) -> bits.Cards:
    """Add the first card of a rank that the set lacks."""
    return cards | bits.only(bits.lowest(bits.of_rank(rank) & ~cards))


@cache
def _crib_total(crib: bits.Cards) -> int:
    """Add up the points, without suits, of every way to draw the rest of a crib and its starter."""
    total = 0
    for rank in range(13):
        if left := bits.size_of(bits.of_rank(rank) & ~crib):
            more = _with_rank(crib, rank)
            total += left * (
                bits.rank_points(more) if bits.size_of(more) == 5 else _crib_total(more)
            )
    return total


def _mean_crib(thrown: bits.Cards) -> float:
    """Return the mean crib that one or two cards make with random ones, leaving out flushes."""
    first = bits.rank(bits.lowest(thrown))
    rest = thrown ^ bits.only(bits.lowest(thrown))
    second = bits.rank(bits.lowest(rest)) if rest else 13
    place = 14 * first + second
    if not _MEAN_CRIBS[place]:
        crib = _with_rank(_with_rank(0, first), second) if rest else _with_rank(0, first)
        ways = perm(50, 2) if rest else perm(51, 3)
        jacks = bits.size_of(crib & bits.of_rank(_JACK))
        _MEAN_CRIBS[place] = _crib_total(crib) / ways / 48 + jacks / 4
    return _MEAN_CRIBS[place]


def _hands_among(cards: int, held: int) -> int:
    """Return the number of different hands of `held` cards."""
    hands = 1
    for taken in range(held):
        hands = hands * (cards - taken) // (taken + 1)
    return hands


def _mean_reply(pile: list[int], size: int, count: int, unseen: bits.Cards, held: int) -> float:
    """Return what a random hand pegs on a pile, if it makes the best reply that it holds."""
    pegs = [0] * 13
    most = 0
    for rank in range(bits.ranks_that_fit(count)):
        pegs[rank] = bits.points_on(pile, 0, size, 4 * rank)
        most = max(most, pegs[rank])
    harmless = bits.size_of(unseen)  # the cards that peg less than the replies so far
    hands = _hands_among(harmless, held)
    lacks_better = 1.0
    mean = 0.0
    for points in range(most, 0, -1):
        for place in range(13):
            rank = _REPLY_ORDER[place]
            if pegs[rank] == points:
                harmless -= bits.size_of(unseen & bits.of_rank(rank))
                lacks_this_too = _hands_among(harmless, held) / hands
                mean += points * (lacks_better - lacks_this_too)
                lacks_better = lacks_this_too
    return mean


def _rivals_share(players: int) -> float:
    """Return what a rival's point is worth. With three, it counts against only one of two."""
    return -0.5 if players == 3 else -1.0


def _best_play(request: "Play | View") -> Card:
    seat = request.seat
    players = request.players
    laid = request.pile
    if not 0 <= seat < players <= 4 or len(laid) > 15:
        raise ValueError("`seat`, `scores` or `pile` is not that of a game")
    seen = set_of(request.hand) | set_of(request.thrown) | bits.only(number_of(request.starter))
    held = [KEPT, KEPT, KEPT, KEPT]
    for player, name in request.played:
        seen |= bits.only(number_of(name))
        held[player % 4] -= 1
    unseen = (bits.only(52) - 1) & ~seen
    replier = (seat + 1) % players
    for step in range(players - 1, 0, -1):  # the nearest seat that has cards
        if held[(seat + step) % players] > 0:
            replier = (seat + step) % players
    is_partner = players == 4 and replier == (seat + 2) % 4
    share = 1.0 if is_partner else _rivals_share(players)

    pile = [0] * 16
    size = count = 0
    for name in laid:
        pile[size] = number_of(name)
        count += bits.value(pile[size])
        size += 1
    best = ""
    most = -inf
    for name in request.legal:
        card = pile[size] = number_of(name)
        reply = _mean_reply(pile, size + 1, count + bits.value(card), unseen, held[replier])
        # High cards go first, which saves the low ones for a go.
        worth = bits.points_on(pile, 0, size, card) + share * reply + 0.015 * (bits.rank(card) + 1)
        if worth > most:
            best = name
            most = worth
    return best


def _best_throw(request: Discard) -> Move:
    share = 1.0 if request.own_crib else _rivals_share(request.players)
    names = request.hand
    hand = set_of(names)
    if len(names) <= KEPT:
        raise ValueError("`hand` has no card to throw")
    best: Move = ()
    most = -inf
    for throw in combinations(names, len(names) - KEPT):
        thrown = set_of(throw)
        worth = bits.mean_show(hand ^ thrown, thrown) + share * _mean_crib(thrown)
        if worth > most:
            best = throw
            most = worth
    return best


class Expert(Bot):
    def discard(self, request: Discard) -> Move:
        return _best_throw(request)

    def play(self, request: "Play | View") -> Card:
        return _best_play(request)
