"""The winning chance of each of the 15 throws, with two players."""

from itertools import combinations
from typing import NamedTuple

import numpy as np

from bots.champion.judgement import MoveChances
from bots.champion.model import JACK, TARGET, Model, floats, ints
from bots.champion.net import clip
from bots.champion.outlooks import Forecaster, Outlook
from bots.champion.positions import Position
from bots.champion.search.hands import WITH_RANK
from referee.fast import bits
from referee.fast.seat_view import SeatView

# For each throw, the slots of the four kept cards, and then of the two thrown.
_SLOTS = [[*sorted({*range(6)} - {*pair}), *pair] for pair in combinations(range(6), 2)]
_CRIB_FLUSH = 0.04  # five points, as often as three more cards follow the suit of a throw
_THEIR_NOBS = (0.042, 0.026)  # by our role, since the dealer throws more jacks
_USUAL_PEGS = (2, 3)  # by role
_HOPELESS = 3  # points behind, by the rough figure
_FAR_FROM_THE_END = 32
_ROUNDING = 1e-6  # the share of a chance within which singles cannot tell two apart
_REMEMBERED = 32749  # pairs of averages; a prime, so that their keys spread over the table


class Forecast(NamedTuple):
    """What to expect of a throw. The last three fields are only for two players."""

    chance: float  # of winning
    crib: float  # its mean
    pegging: float = 0  # the seat's mean pegs less the other's, where nobody pegs out
    pegs_out: float = 0  # the chance that the seat does
    pegged_out: float = 0  # and that the other does


class Throws:
    """Weighs throws, and remembers its work while the scores stay the same, as in a roll-out."""

    def __init__(self, model: Model) -> None:
        self._at = Position(model)
        self._forecaster = Forecaster(model, self._at)
        self._with_rank = ints(WITH_RANK)
        self._crib_shift = floats(model.crib_shift)
        self._crib_mean = floats(model.crib_mean)
        self._crib_excess = ints((model.crib_mean - model.any_crib_mean).round().astype("i1"))
        self._boards = floats(model.before_crib_too)
        self._scores = -1  # the role and both needs, as one number
        self._outlooks: dict[int, Outlook] = {}
        self._keys = ints(np.full(_REMEMBERED, -1, np.int64))  # of the averages in each place
        self._averages = floats(np.zeros((_REMEMBERED, 2)), float)
        self._cards = [0] * 6
        self._suits = [0] * 6
        self._follows = [0.0] * 6  # the chance that the starter has each card's suit
        self._starters = [0.0] * 13  # the chance of each rank

    def weigh(self, view: SeatView, found: MoveChances, only_hopeful: bool) -> None:
        """Weigh every throw, or else only those that may be the best."""
        self._take_up(view, 0)
        throws = self._shortlist() if only_hopeful else -1
        found.size = 0
        for throw in range(15):
            if throws >> throw & 1:
                self._split(throw)
                found.add(self._move, self._chance())
        best = found.chances[found.best()]
        for each in range(found.size):
            if found.chances[each] > best * (1 - _ROUNDING):
                found.chances[each] = best

    def may_keep(self, view: SeatView, kept: bits.Cards, not_kept: bits.Cards) -> bool:
        """Return whether any hopeful throw keeps all of `kept` and none of `not_kept`."""
        self._take_up(view, 0)
        throws = self._shortlist()
        for throw in range(15):
            thrown = self._thrown(throw)
            if throws >> throw & 1 and not (thrown & kept or view.hand & ~thrown & not_kept):
                return True
        return False

    def forecasts(self, view: SeatView, suitless: bits.Cards) -> list[Forecast]:
        """Return each throw's forecast. The suits of `suitless` cards are taken to be unknown."""
        self._take_up(view, suitless)
        forecaster = self._forecaster
        found = []
        for throw in range(15):
            self._split(throw)
            chance = self._chance()
            forecaster.forecast(self._keep)
            crib = self._crib_extra
            for starter in range(13):
                mean = self._crib_mean[self._at.role, self._low, self._high, starter]
                crib += self._starters[starter] * mean
            pegging = 0.0
            for pegs in range(14):
                pegging += pegs * (forecaster.pegs[0][pegs] - forecaster.pegs[1][pegs])
            found.append(
                Forecast(chance, crib, pegging, forecaster.ending[1], forecaster.ending[2])
            )
        return found

    def _take_up(self, view: SeatView, suitless: bits.Cards) -> None:
        if bits.size_of(view.hand) != 6:
            raise ValueError("only a throw from six cards can be weighed so")
        at = self._at
        at.read_scores(view)
        scores = (at.needs[0] * 128 + at.needs[1]) * 2 + at.role
        if scores != self._scores:
            self._scores = scores
            self._forecaster.has_seen = False
            self._outlooks.clear()
        for slot in range(bits.list_cards(view.hand, self._cards)):
            card = self._cards[slot]
            if suitless & bits.only(card):
                self._suits[slot] = 4 + slot
                self._follows[slot] = 12 / 51
            else:
                self._suits[slot] = card % 4
                suited = bits.size_of(view.hand & ~suitless & bits.of_suit(card))
                self._follows[slot] = (13 - suited) / 46
        for rank in range(13):
            self._starters[rank] = (4 - bits.size_of(view.hand & bits.of_rank(rank))) / 46

    def _thrown(self, throw: int) -> bits.Cards:
        slots = _SLOTS[throw]
        return bits.only(self._cards[slots[4]]) | bits.only(self._cards[slots[5]])

    def _is_flush(self, throw: int) -> bool:
        slots = _SLOTS[throw]
        suits = self._suits
        return suits[slots[0]] == suits[slots[1]] == suits[slots[2]] == suits[slots[3]]

    def _split(self, throw: int) -> None:
        """Take what a throw keeps and gives, and the points that its suits add to each."""
        role = self._at.role
        slots = _SLOTS[throw]
        self._move = self._thrown(throw)
        self._low = bits.rank(self._cards[slots[4]])
        self._high = bits.rank(self._cards[slots[5]])
        self._keep = 0
        self._flush = 4 * self._is_flush(throw)
        self._hand_extra = self._follows[slots[0]] if self._flush else 0.0
        is_suited = self._suits[slots[4]] == self._suits[slots[5]]
        self._crib_extra = _THEIR_NOBS[role] + _CRIB_FLUSH * is_suited
        for each in range(6):
            rank = bits.rank(self._cards[slots[each]])
            nobs = self._follows[slots[each]] * (rank == JACK)
            if each < 4:
                self._keep = self._with_rank[self._keep, rank]
                self._hand_extra += nobs
                self._crib_extra += self._crib_shift[role, self._low, self._high, rank]
            else:
                self._crib_extra += nobs

    def _chance(self) -> float:
        """Return the chance of the last split.

        What suits add hardly depends on the starter's rank, so it is shared between the whole
        points on either side of its mean.
        """
        if self._at.role:
            return clip(self._chance_with(self._flush, self._crib_extra + self._hand_extra), 0, 1)
        whole = 1 if self._hand_extra >= 1 else 0
        part = self._hand_extra - whole
        chance = self._chance_with(self._flush + whole, self._crib_extra)
        if part:
            chance += part * (self._chance_with(self._flush + whole + 1, self._crib_extra) - chance)
        return clip(chance, 0, 1)

    def _chance_with(self, bonus: int, dealers_extra: float) -> float:
        forecaster = self._forecaster
        extra = clip(dealers_extra + 1, 0, 2)
        added = 1 if extra >= 1 else 0
        of_keep = self._keep * 8 + bonus
        key = (((of_keep * 16 + self._low) * 16 + self._high) * 2 + added) << 15 | self._scores
        place = key % _REMEMBERED
        if self._keys[place] != key:
            outlook = self._outlook(of_keep, bonus)
            forecaster.average(outlook, self._low, self._high, self._starters, added)
            self._keys[place] = key
            self._averages[place, 0] = forecaster.averages[0]
            self._averages[place, 1] = forecaster.averages[1]
        fewer = self._averages[place, 0]
        more = self._averages[place, 1]
        return fewer + (extra - added) * (more - fewer)

    def _outlook(self, key: int, bonus: int) -> Outlook:
        outlook = self._outlooks.get(key)
        if outlook is None:
            outlook = self._outlooks[key] = self._forecaster.outlook(self._keep, bonus)
        return outlook

    def _shortlist(self) -> int:
        """Return a bit for each throw that may be the best.

        Away from the end of the game, that leaves out those that are hopeless by a rough figure.
        """
        if min(self._at.needs[0], self._at.needs[1]) < _FAR_FROM_THE_END:
            return -1
        with_more = [0.0] * 15
        best = 0.0
        for throw in range(15):
            best = max(best, self._weigh_roughly(throw, with_more))
        throws = 0
        for throw in range(15):
            throws |= (with_more[throw] >= best) << throw
        return throws if 0.05 < best < 0.95 else -1

    def _weigh_roughly(self, throw: int, with_more: list[float]) -> float:
        """Return a throw's chance with the usual pegs, and the crib at its mean.

        The same with `_HOPELESS` points more goes into `with_more`.
        """
        at = self._at
        role = at.role
        ranks = [0] * 6
        for each in range(6):
            ranks[each] = bits.rank(self._cards[_SLOTS[throw][each]])
        ours = TARGET - at.needs[0] + _USUAL_PEGS[role] + 4 * self._is_flush(throw)
        theirs = TARGET - at.needs[1] + _USUAL_PEGS[1 - role]
        chance = higher = 0.0
        for starter in range(13):
            show = at.shows[ranks[0], ranks[1], ranks[2], ranks[3], starter]
            crib = self._crib_excess[role, ranks[4], ranks[5], starter]
            we = max(ours + show + role * crib, 0)
            they = max(theirs + (1 - role) * crib, 0)
            chance += self._starters[starter] * self._boards[role, starter, we, they]
            higher += self._starters[starter] * self._boards[role, starter, we + _HOPELESS, they]
        with_more[throw] = higher
        return chance
