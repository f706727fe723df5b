"""Count what self-play keeps, throws and scores, and turn the counts into tables."""

from itertools import combinations_with_replacement, permutations

import numpy as np

from bots.champion._training.selfplay import Deals
from bots.champion.model import BOARD, JACK, NONE, SHOWS, TARGET, Array, after_show

_PEGS = 24
_TOTAL = BOARD - TARGET
_SIXES = np.array(list(combinations_with_replacement(range(13), 6)))  # a dealt hand's ranks
_DIGITS = 13 ** np.arange(6)[::-1]
_SHAPES = {
    "kept": (2, 13, 13, 13, 13),
    "thrown": (2, len(_SIXES), 6, 6),  # by the places of the two cards in the hand
    "hands": (2, 13, SHOWS),
    "cribs": (13, SHOWS),
    "totals": (_PEGS, _TOTAL, _TOTAL),  # [dealer's pegs, pone's total, dealer's total]
    "races": (_PEGS, _PEGS),  # [pone's need, dealer's]: both peg that many, and pone does first
}


def _throws(kept: Array, thrown: Array) -> tuple[Array, ...]:
    """Return which of `_SIXES` each hand was, and the places in it of the thrown cards."""
    dealt = np.sort(np.hstack([kept, thrown]))
    places = (dealt[:, None] < thrown[..., None]).sum(2)
    return np.searchsorted(_SIXES @ _DIGITS, dealt @ _DIGITS), *places.T


def count_habits(deals: Deals, trails: Array) -> dict[str, Array]:
    """Count habits in deals far from the end, since only those are played to the last card.

    `trails` has the points pegged after each card, as [deal, card, role].
    """
    usual = deals.best.all(1) & (deals.scores.max(1) < TARGET - 28)
    deals = Deals(*(part[usual] for part in deals))
    deals = deals._replace(
        kept=deals.kept // 4, thrown=deals.thrown // 4, starter=deals.starter // 4
    )
    pegs = trails[usual]
    counts = {name: np.zeros(shape) for name, shape in _SHAPES.items()}
    for role in (0, 1):
        np.add.at(counts["kept"][role], tuple(deals.kept[:, role].T), 1)
        np.add.at(counts["thrown"][role], _throws(deals.kept[:, role], deals.thrown[:, role]), 1)
        shows = np.minimum(deals.shows[:, role], SHOWS - 1)
        np.add.at(counts["hands"][role], (deals.starter, shows), 1)
    np.add.at(counts["cribs"], (deals.starter, np.minimum(deals.crib, SHOWS - 1)), 1)
    totals = np.minimum(pegs[:, -1] + deals.shows + np.outer(deals.crib, (0, 1)), _TOTAL - 1)
    np.add.at(counts["totals"], (np.minimum(pegs[:, -1, 1], _PEGS - 1), *totals.T), 1)

    reached_at = (pegs[..., None] < np.arange(_PEGS)).sum(1)  # [deal, role, need]; 8 is never
    reached_at[deals.starter == JACK, 1, :3] = -1
    pone = reached_at[:, 0, :, None]
    dealer = reached_at[:, 1, None, :]
    counts["races"] += ((pone < dealer) & (dealer < 8)).sum(0)
    return counts


def no_habits() -> dict[str, Array]:
    return {name: np.zeros(shape) for name, shape in _SHAPES.items()}


def _shares(counts: Array) -> Array:
    shares: Array = counts / counts.sum(-1, keepdims=True)
    return shares


def _wins(totals: Array, races: Array) -> Array:
    """Work out pone's chance at each score, backwards from the end of the board."""
    deals = totals.sum()
    if not deals:
        scores = np.arange(TARGET)
        guess: Array = 1 / (1 + np.exp((scores - scores[:, None] + 4) / 12))
        return guess
    # Of the deals in which the dealer does not peg out, by what the dealer needs.
    lasting = (np.cumsum(totals, 0) / deals).astype(np.float32)
    wins = np.zeros((TARGET, TARGET))
    after = after_show(wins)
    for both in range(2 * TARGET - 2, -1, -1):
        for pone in range(max(0, both - TARGET + 1), min(both, TARGET - 1) + 1):
            dealer = both - pone
            pone_need = TARGET - pone
            dealer_need = TARGET - dealer
            ahead = after[pone : pone + _TOTAL, dealer : dealer + _TOTAL]
            chance = (lasting[min(dealer_need, _PEGS) - 1] * ahead).sum()
            if max(pone_need, dealer_need) < _PEGS:
                chance += races[pone_need, dealer_need] / deals
            wins[pone, dealer] = chance
            after[dealer, pone] = 1 - chance
    return wins


def _their_throws(thrown: Array, cards: int) -> Array:
    """Return how likely each pair of ranks is to be thrown, by the ranks of some cards elsewhere.

    Whole hands are weighed, not just the pairs. With one king gone a seat holds two kings far less
    often, and it is a lone king that it throws, so it throws more kings than their number suggests.
    """
    by_ranks = np.zeros((len(_SIXES), 13, 13), np.float32)
    hands = np.arange(len(_SIXES))[:, None, None]
    np.add.at(by_ranks, (hands, _SIXES[:, :, None], _SIXES[:, None]), thrown + 1e-4)
    free = np.maximum(4 - np.eye(13, dtype=np.float32)[_SIXES].sum(1), 0).T  # [rank, hand]
    shares = np.zeros((13,) * cards + (13 * 13,))
    for gone in combinations_with_replacement(range(13), cards):
        ways = np.prod([free[rank] - gone[:at].count(rank) for at, rank in enumerate(gone)], 0)
        found = _shares(ways @ by_ranks.reshape(len(_SIXES), -1))
        for order in permutations(gone):
            shares[order] = found
    return shares


def _cribs(show: Array, thrown: Array) -> tuple[Array, Array]:
    """Return the crib's shows for each of our throws, and what each kept rank adds to them.

    The other seat is taken to throw as `thrown` counts.
    """
    points = np.minimum(np.moveaxis(show, 4, 2), SHOWS - 1).reshape(13, 13, 13, -1)
    usual = _their_throws(thrown, 3)  # [our throw, starter, their throw]
    cribs = np.stack([(usual * (points == total)).sum(-1) for total in range(SHOWS)], -1)
    shifts = [((held - usual) * points).sum(-1).mean(-1) for held in _their_throws(thrown, 4)]
    return cribs, np.stack(shifts, -1)


def _inferences(show: Array, kept: Array) -> tuple[Array, Array]:
    """Given up to three ranks of a hand, return the odds on one more card, and the mean show."""
    a, b, c, d = np.indices((13,) * 4)
    ways = 4 * (4 - (b == a)) * (4 - (c == a) - (c == b)) * (4 - (d == a) - (d == b) - (d == c))
    hands = sum(kept.transpose(order) for order in permutations(range(4))) + ways / 100
    keep_odds = np.ones((14, 14, 14, 13))
    likely_show = np.zeros((14, 14, 14, 13))
    for known in range(4):
        where = (slice(13),) * known + (NONE,) * (3 - known)
        later = tuple(range(known + 1, 4))
        unknown = tuple(range(known, 4))
        keep_odds[where] = _shares(hands.sum(later) / ways.sum(later))
        likely_show[where] = (hands[..., None] * show).sum(unknown) / hands.sum(unknown)[..., None]
    return keep_odds, likely_show


def habit_tables(show: Array, counts: dict[str, Array]) -> dict[str, Array]:
    cribs, shifts = zip(*(_cribs(show, thrown) for thrown in counts["thrown"][::-1]), strict=True)
    keep_odds, shows = zip(*(_inferences(show, kept) for kept in counts["kept"]), strict=True)
    at_random = np.bincount(np.minimum(show, SHOWS - 1).ravel()) / show.size
    tables = {
        "wins": _wins(counts["totals"], counts["races"]),
        "hands": _shares(counts["hands"] + at_random),
        "any_crib": _shares(counts["cribs"] + at_random),
        "cribs": cribs,
        "crib_shift": shifts,
        "keep_odds": keep_odds,
        "likely_show": shows,
    }
    return {name: np.asarray(table, np.float32) for name, table in tables.items()}
