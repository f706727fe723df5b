"""All chance, drawn from the seed by BLAKE2 so that it is the same on every machine."""

import json
import struct
from collections.abc import Sequence
from hashlib import blake2b
from itertools import accumulate, count
from operator import floordiv, mod

from referee._cards import DECK, Card, in_order
from referee._rules import Cards, Rules, cut_for_deal

_UNPACK_RANDOMS = struct.Struct("<16I").unpack


def match_key(seed: str, bots: Sequence[str]) -> bytes:
    """The secret behind every card of a match. The order of the bots does not matter."""
    return blake2b(json.dumps([seed, sorted(bots)]).encode(), digest_size=32).digest()


class Deck:
    """The cards that the mirrored games of one round share."""

    def __init__(self, rules: Rules, key: bytes, round_number: int, pack: int = 0) -> None:
        label = b"%d %d" % (round_number, pack)
        self._rules = rules
        self._hash = blake2b(label, key=key, person=b"cards", digest_size=20)
        self._dealt: dict[int, Cards] = {}
        # What bots are given comes from `chance`, which says nothing of the cards.
        chance = blake2b(label, key=key, person=b"chance", digest_size=12).hexdigest()
        self.randoms = Randoms(chance, rules.players)
        cuts = count(1)
        self.first_dealer = cut_for_deal(
            rules.players, lambda size: self._draw(b" cut %d" % next(cuts), size)
        )

    def _draw(self, label: bytes, size: int) -> list[Card]:
        """The top of a shuffled deck. 160 bits for at most 114 leave no measurable bias."""
        state = self._hash.copy()
        state.update(label)
        # The number's digits, in the bases 52, 51 and so on, each pick one of the cards left.
        bases = range(52, 52 - size, -1)
        rests = accumulate(bases, floordiv, initial=int.from_bytes(state.digest()))
        return list(map(list(DECK).pop, map(mod, rests, bases)))

    def shuffle(self, deal: int) -> Cards:
        if deal not in self._dealt:
            players, size = self._rules.players, self._rules.hand_size
            dealt = players * size
            cards = self._draw(b" deal %d" % deal, dealt + 1 + (players == 3))
            hands = [in_order(cards[top : top + size]) for top in range(0, dealt, size)]
            self._dealt[deal] = Cards(hands, *cards[dealt:])
        return self._dealt[deal]


class Randoms(dict[int, list[str]]):
    """By deal, four numbers below 2**31 a seat: for its throw and each card it may choose."""

    def __init__(self, chance: str, players: int) -> None:
        self.chance = chance
        self._size = 4 * players

    def __missing__(self, deal: int) -> list[str]:
        numbers = _UNPACK_RANDOMS(blake2b(f"{self.chance} deal {deal}".encode()).digest())
        self[deal] = found = [f"{number >> 1}" for number in numbers[: self._size]]
        return found

    def token(self, game: int, seat: int) -> str:
        return blake2b(f"{self.chance} game {game} {seat}".encode(), digest_size=8).hexdigest()
