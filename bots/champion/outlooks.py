"""What four kept ranks lead to with two players, whatever was thrown.

A net forecasts the play. Its pegs, our show and the other seat's then lead through the table of
winning chances, which leaves only the crib to be averaged over.
"""

import math

from bots.champion.model import JACK, SHOWS, TARGET, Model, floats, ints
from bots.champion.net import Features, Net, clip
from bots.champion.positions import Keep, Position
from bots.champion.search.hands import RANKS_OF

_NEEDS = (1, 2, 3, 4, 5, 6, 7, 8, 10, 12, 15, 20, 28)
_TOO_FAR = 24  # nobody pegs out who needs more


class Outlook:
    """Our chance with one keep, if nobody pegs out.

    `by_crib` has a row of 32 for each starter. In it the dealer is lent a point until the show,
    since suits may take a little from a crib as well as add to it. So the crib's points and one
    more give the place in the row.
    """

    def __init__(self) -> None:
        self.plays_on = self.pegs_out = 0.0  # the chance that nobody pegs out, and that we do
        self.by_crib = [0.0] * 416


class Forecaster:
    """Finds outlooks at the scores of a position. A keep is the number of its ranks in `hands`."""

    def __init__(self, model: Model, at: Position) -> None:
        self.net = Net(model.forecast)
        self._at = at
        self._ranks = ints(RANKS_OF)
        self._boards = floats(model.before_their_show)
        self._cribs = floats(model.wide_cribs)
        self._keep = Keep()
        self._row = Features()
        self.has_seen = False  # whether the net has seen the position's scores
        self._last_keep = 0  # that was forecast since then
        self.ending = [0.0] * 3  # the chance that nobody pegs out, that we do, and that they do
        self.pegs = [[0.0] * 14 for _ in range(2)]  # if nobody does: ours, and theirs
        self._most_pegs = [0] * 2  # how many of those are possible
        # Our chance by starter, and by the dealer's pegs and crib with the point that is lent.
        self._by_total = [[0.0] * 41 for _ in range(13)]
        self.averages = [0.0] * 2
        self._shows = [0] * 13  # of the last keep's ranks, by starter

    def forecast(self, keep: int) -> None:
        """Fill in `ending` and `pegs`."""
        at = self._at
        if not self.has_seen:
            self._describe_position(at, self._row)
            self.net.see(self._row)
            self.has_seen = True
        elif keep == self._last_keep:
            return
        self._last_keep = keep
        self._describe_keep(at, keep, self._row)
        self.net.score(self._row)
        self.ending[0] = self.net.outputs[0]
        for side in range(2):
            need = at.needs[side]
            self.ending[1 + side] = self.net.outputs[1 + side] if need <= _TOO_FAR else -50
            self._most_pegs[side] = min(need, 14)
            for points in range(14):
                logit = self.net.outputs[3 + 14 * side + points]
                self.pegs[side][points] = logit if points < need else 0
            _softmax(self.pegs[side], self._most_pegs[side])
        _softmax(self.ending, 3)

    def _describe_position(self, at: Position, row: Features) -> None:
        row.clear()
        row.put(2 * at.role - 1)
        row.put_at_most(at.needs[0], _NEEDS, 13)
        row.put_at_most(at.needs[1], _NEEDS, 13)
        row.put(clip((at.needs[0] - at.needs[1]) / 20, -2, 2))
        row.put(at.needs[0] / 100)
        row.put(at.needs[1] / 100)

    def _describe_keep(self, at: Position, keep: int, row: Features) -> None:
        ranks = self._keep.ranks
        ten_cards = shows_out = nearly_shows_out = 0
        for slot in range(4):
            ranks[slot] = self._ranks[keep, slot]
            ten_cards += ranks[slot] >= 9
        for starter in range(13):
            self._shows[starter] = at.shows[ranks[0], ranks[1], ranks[2], ranks[3], starter]
            shows_out += self._shows[starter] >= at.needs[0]
            nearly_shows_out += self._shows[starter] + 3 >= at.needs[0]
        self._keep.describe_ranks(row)
        row.put(ranks[0] == ranks[2] or ranks[1] == ranks[3])  # three of a kind
        row.put(ten_cards / 2)
        self._keep.describe_values(row)
        row.put(shows_out / 13)
        row.put(nearly_shows_out / 13)

    def outlook(self, keep: int, bonus: int) -> Outlook:
        """Return the outlook of a keep whose suits add so many points to its show."""
        at = self._at
        self.forecast(keep)
        outlook = Outlook()
        outlook.plays_on = self.ending[0]
        outlook.pegs_out = self.ending[1]
        for starter in range(13):
            pone = TARGET - at.needs[at.role]
            dealer = TARGET - at.needs[1 - at.role] + 2 * (starter == JACK)
            show = self._shows[starter] + bonus
            self._add_pones_pegs(starter, pone + show * (1 - at.role), dealer + show * at.role)
        for starter in range(13):
            self._add_dealers_pegs(starter, outlook)
        return outlook

    def _add_pones_pegs(self, starter: int, pone: int, dealer: int) -> None:
        """Fill in one starter's row of `_by_total`, from both scores with our own show."""
        role = self._at.role
        sums = [0.0] * 40
        for pegs in range(self._most_pegs[role]):
            share = self.pegs[role][pegs]
            for total in range(40):
                sums[total] += share * self._boards[role, starter, pone + pegs, dealer + total]
        self._by_total[starter][0] = sums[0]
        for total in range(40):
            self._by_total[starter][total + 1] = sums[total]

    def _add_dealers_pegs(self, starter: int, outlook: Outlook) -> None:
        side = 1 - self._at.role
        sums = [0.0] * 28
        for pegs in range(self._most_pegs[side]):
            share = self.pegs[side][pegs]
            for crib in range(28):
                sums[crib] += share * self._by_total[starter][pegs + crib]
        for crib in range(28):
            outlook.by_crib[32 * starter + crib] = sums[crib]

    def average(
        self, outlook: Outlook, low: int, high: int, starters: list[float], added: int
    ) -> None:
        """Average an outlook over the starters, and over the cribs of two thrown ranks.

        `averages` gets our chance if `added` points come to the crib, and if one more does.
        """
        at = self._at
        fewer = [0.0] * 4
        more = [0.0] * 4
        by_heels = unsettled = 0.0
        for starter in range(13):
            weight = starters[starter]
            if starter == JACK and at.needs[1 - at.role] <= 2:
                by_heels = weight * at.role
                continue
            unsettled += weight
            for first in range(0, SHOWS, 4):
                place = 32 * starter + added + first
                for lane in range(4):
                    share = weight * self._cribs[at.role, low, high, starter, first + lane]
                    fewer[lane] += share * outlook.by_crib[place + lane]
                    more[lane] += share * outlook.by_crib[place + lane + 1]
        settled = outlook.pegs_out * unsettled + by_heels
        self.averages[0] = settled + outlook.plays_on * (fewer[0] + fewer[1] + fewer[2] + fewer[3])
        self.averages[1] = settled + outlook.plays_on * (more[0] + more[1] + more[2] + more[3])


def _softmax(logits: list[float], size: int) -> None:
    highest = logits[0]
    for each in range(1, size):
        highest = max(highest, logits[each])
    total = 0.0
    for each in range(size):
        logits[each] = math.exp(logits[each] - highest)
        total += logits[each]
    for each in range(size):
        logits[each] /= total
