"""Deal and throw for the self-play of two, in which seat 0 is pone and seat 1 the dealer."""

from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from bots.champion._training.lessons import at_scores, dealt
from bots.champion.judge import Judge
from bots.champion.judgement import MoveChances
from bots.champion.model import JACK, TARGET, Array, Model
from bots.champion.multiplayer.model import trained_multiplayer
from bots.champion.throws import Throws
from bots.kit import DECK, show_points
from referee.fast import bits
from referee.fast.numbered import OneDeal

_ODD_THROWS = 0.12  # these and the odd plays keep it ready for opponents unlike itself
_THROWS = np.array(list(combinations(range(6), 2)))
_KEEPS = np.array([[card for card in range(6) if card not in pair] for pair in _THROWS])


class Deals(NamedTuple):
    """Some deals, indexed by deal and then by role. Cards are numbered."""

    scores: Array  # before heels
    kept: Array
    thrown: Array
    starter: Array
    shows: Array
    crib: Array
    best: Array  # the throw was the champion's first choice

    def after_heels(self) -> Array:
        scores: Array = self.scores + np.outer(self.starter // 4 == JACK, (0, 2))
        return scores

    def at_the_lead(self) -> Iterator[OneDeal]:
        parts = self.scores, sets_of(self.kept), sets_of(self.thrown), self.starter
        for scores, kept, thrown, starter in zip(*(part.tolist() for part in parts), strict=True):
            deal = dealt([kept[0] | thrown[0], kept[1] | thrown[1]], starter, 0, scores)
            for throw in thrown:
                deal.move(throw)
            yield deal


def sets_of(cards: Array) -> Array:
    """Return the set of the cards along the last axis."""
    sets: Array = (np.int64(1) << cards).sum(-1)
    return sets


def judge_without_search(model: Model) -> Judge:
    return Judge(model, None, trained_multiplayer)


def _some_scores(rng: Generator, size: int) -> Array:
    """Return scores as games pass through them, with more than their share of close endings."""
    pone = rng.uniform(0, TARGET, size)
    dealer = pone + rng.normal(-2, 6 + 0.12 * pone)
    scores = np.abs(np.column_stack([pone, dealer]))
    kind = rng.random(size)
    late = (kind < 0.25) | (scores[:, 1] >= TARGET)
    scores[late] = TARGET - rng.uniform(0, 30, (late.sum(), 2))
    scores[kind < 0.08] = TARGET - rng.uniform(0, (14, 9), ((kind < 0.08).sum(), 2))
    return np.minimum(scores.astype(np.intp), TARGET - 1)


def _chances(throws: Throws, scores: list[int], role: int, hand: bits.Cards) -> list[float]:
    found = MoveChances()
    throws.weigh(at_scores(scores, role, hand), found, False)
    return found.chances


def deal(model: Model, rng: Generator, decks: int) -> Deals:
    """Deal and throw. A deck makes four hands for each role, and so sixteen deals."""
    scores = _some_scores(rng, decks)
    shuffled = rng.permuted(np.tile(np.arange(52), (decks, 1)), axis=1)
    hands = np.sort(shuffled[:, :48].reshape(decks, 2, 4, 6))
    throws = Throws(model)
    by_hand = np.empty((decks, 2, 4, len(_THROWS)))
    for (number, role, which), hand in np.ndenumerate(sets_of(hands)):
        by_hand[number, role, which] = _chances(throws, scores[number].tolist(), role, int(hand))

    deck, *pairing = np.indices((decks, 4, 4)).reshape(3, -1)
    size = len(deck)
    cards, chances = (
        np.stack([part[deck, role, pairing[role]] for role in (0, 1)], 1)
        for part in (hands, by_hand)
    )
    noise = rng.gumbel(size=chances.shape) * chances.std(2, keepdims=True) * 0.6
    choice = (chances + noise * (rng.random((size, 2, 1)) < _ODD_THROWS)).argmax(2)
    kept, thrown = (np.take_along_axis(cards, part[choice], 2) for part in (_KEEPS, _THROWS))
    cuts = rng.random((size, 52))
    np.put_along_axis(cuts, cards.reshape(size, 12), -1, 1)
    starter = cuts.argmax(1)
    fours = sets_of(np.concatenate([kept, thrown.reshape(size, 1, 4)], 1)).tolist()
    shows = np.array(
        [
            [
                show_points(bits.names_of(four), DECK[cut], part == 2)
                for part, four in enumerate(row)
            ]
            for row, cut in zip(fours, starter.tolist(), strict=True)
        ]
    )
    is_best = choice == chances.argmax(2)
    deals = Deals(scores[deck], kept, thrown, starter, shows[:, :2], shows[:, 2], is_best)
    return Deals(*(part[deals.after_heels()[:, 1] < TARGET] for part in deals))
