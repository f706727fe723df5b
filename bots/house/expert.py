"""A sound club player: it minds the crib and the next seat's reply, but not the board."""

from functools import cache, lru_cache
from itertools import combinations_with_replacement
from math import comb

from bots.house.greedy import splits
from bots.kit import Bot, Card, Discard, Play, mean_show, pegging_points, rank, value
from bots.kit.helpers import by_starter
from referee.cribbage import RANKS, View


@cache
def crib_worth(ranks: str) -> float:
    """The mean crib, without suits, that one or two thrown ranks make with cards at random."""
    total = ways = 0
    for others in combinations_with_replacement(RANKS, 4 - len(ranks)):
        weight = 1
        for other in set(others):
            weight *= comb(4 - ranks.count(other), others.count(other))
        total += weight * by_starter("".join(sorted([*ranks, *others], key=RANKS.index)))[1]
        ways += weight
    return total / ways / 48 + ranks.count("J") / 4


@lru_cache(maxsize=1 << 15)
def _scoring_replies(pile: str) -> list[tuple[int, str]]:
    """The ranks that would peg on a pile of these ranks, with their points, best first."""
    cards = [each + "C" for each in pile]
    room = 31 - sum(map(value, cards))
    fitting = (each for each in RANKS if value(each + "C") <= room)
    replies = [(pegging_points(cards, each + "C"), each) for each in fitting]
    return sorted((reply for reply in replies if reply[0]), reverse=True)


def reply_chances(request: Play | View) -> tuple[int, dict[Card, list[tuple[int, float]]]]:
    """The next seat with cards, and after each legal card the chance of each best reply."""
    played, seat, players = request.played, request.seat, request.players
    held = [4] * players
    for player, _ in played:
        held[player] -= 1
    following = [(seat + step) % players for step in range(1, players)]
    replier = next((other for other in following if held[other]), following[0])
    cards = [*request.hand, *request.thrown, request.starter or "", *(card for _, card in played)]
    seen, pile = "".join(cards), "".join(request.pile)[::2]
    hands = comb(52 - len(cards), held[replier])
    chances = {}
    for card in request.legal:
        outcomes, others, left = [], 52 - len(cards), 1.0
        for points, reply in _scoring_replies(pile + card[0]):
            others -= 4 - seen.count(reply)
            without = comb(others, held[replier]) / hands
            outcomes.append((points, left - without))
            left = without
        chances[card] = [*outcomes, (0, left)]
    return replier, chances


class Expert(Bot):
    def discard(self, request: Discard) -> tuple[Card, ...]:
        # With three players, a rival's crib is set against only one of two rivals.
        share = 1 if request.own_crib else -0.5 if request.players == 3 else -1

        def worth(split: tuple[tuple[Card, ...], tuple[Card, ...]]) -> float:
            return mean_show(*split) + share * crib_worth("".join(split[1])[::2])

        return max(splits(request.hand), key=worth)[1]

    def play(self, request: Play) -> Card:
        replier, replies = reply_chances(request)
        partner = request.players == 4 and replier == request.seat ^ 2
        share = 1 if partner else -0.5 if request.players == 3 else -1
        pile = request.pile

        def worth(card: Card) -> float:
            reply = sum(points * chance for points, chance in replies[card])
            # High cards go first, which saves the low ones for a go.
            return pegging_points(pile, card) + share * reply + 0.015 * rank(card)

        return max(request.legal, key=worth)
