"""Weigh each throw from five cards: by the show, the crib, and a net for the pegging."""

from bots.champion.judgement import MoveChances
from bots.champion.model import floats
from bots.champion.multiplayer.model import MultiplayerModel
from bots.champion.multiplayer.stakes import Stakes, stated
from bots.champion.net import Features, Net, nearest
from bots.champion.positions import Keep, Position
from referee.fast import bits
from referee.fast.seat_view import SeatView

_STARTERS = 47


class MultiplayerThrows:
    """Weighs throws. The net adds to each one's estimate in units of `scale`.

    `by_show` is the seat's chance for each show of its own, with a usual play and crib.
    """

    def __init__(self, model: MultiplayerModel) -> None:
        self.net = Net(model.throwing)
        self._at = Position(model.exact)
        self._stakes = Stakes(model.from_play, self._at)
        self._with_better_crib = Stakes(model.with_better_crib, self._at)
        self._thrown_worth = floats(model.thrown_worth)
        self._slope, self._offset = model.honesty
        self._row = Features()
        self._cards = [0] * 5
        self._keep = Keep()
        self._starters = [[0] * 30 for _ in range(5)]  # by throw: how many give each show
        self.by_show = [0.0] * 30
        self.estimates = [0.0] * 5

    def weigh(self, view: SeatView, found: MoveChances) -> None:
        at = self._at
        at.read_scores(view)
        bits.list_cards(view.hand, self._cards)
        best_total = 0
        for throw in range(5):
            best_total = max(best_total, self._count_shows(at, view.hand, throw))
        usual = nearest(best_total / _STARTERS)
        self._stakes.against(at.needs[1], at.needs[2])
        for show in range(30):
            self.by_show[show] = self._stakes.chance(show, at.needs[0])
        self._with_better_crib.against(at.needs[1], at.needs[2])
        a_crib_point = self._with_better_crib.chance(usual, at.needs[0]) - self.by_show[usual]

        no_pegs = [0] * 3
        self._stakes.find(usual, no_pegs, self._row)
        self.scale = self._stakes.scale
        self.net.see(self._row)
        found.size = 0
        for throw in range(5):
            total = 0.0
            for show in range(30):
                total += self._starters[throw][show] * self.by_show[show]
            crib = a_crib_point * self._thrown_worth[at.place, bits.rank(self._cards[throw])]
            self._describe_keep(at, throw, self._row)
            self.net.score(self._row)
            self.estimates[throw] = total / _STARTERS + crib + self.scale * self.net.outputs[0]
            chance = stated(self.estimates[throw], self._slope, self._offset)
            found.add(bits.only(self._cards[throw]), chance)

    def _take_keep(self, throw: int) -> None:
        for slot in range(4):
            self._keep.ranks[slot] = bits.rank(self._cards[slot + (slot >= throw)])

    def _count_shows(self, at: Position, hand: bits.Cards, throw: int) -> int:
        """Count the starters that give each show after a throw, and return all their shows."""
        self._take_keep(throw)
        ranks = self._keep.ranks
        kept = hand ^ bits.only(self._cards[throw])
        by_suit = [0] * 4
        for suit in range(4):
            by_suit[suit] = bits.suit_points(kept, suit)
        starters = self._starters[throw]
        for show in range(30):
            starters[show] = 0
        total = 0
        for rank in range(13):
            by_rank = at.shows[ranks[0], ranks[1], ranks[2], ranks[3], rank]
            for suit in range(4):
                if not hand & bits.only(4 * rank + suit):
                    starters[by_rank + by_suit[suit]] += 1
                    total += by_rank + by_suit[suit]
        return total

    def _describe_keep(self, at: Position, throw: int, row: Features) -> None:
        shows_out = nearly_shows_out = 0
        for show in range(max(at.needs[0] - 4, 0), 30):
            shows_out += self._starters[throw][show] * (show >= at.needs[0])
            nearly_shows_out += self._starters[throw][show]
        self._take_keep(throw)
        self._keep.describe_ranks(row)
        self._keep.describe_values(row)
        row.put(shows_out / _STARTERS)
        row.put(nearly_shows_out / _STARTERS)
