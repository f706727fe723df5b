"""What follows from a view, in the terms that the champion's tables use.

Seats are counted from the viewer's own round to its left, and so are sides.
"""

from bots.champion.model import COUNT_POINTS, NONE, TARGET, Model, floats, ints
from bots.champion.net import Features
from referee.cribbage.rules import KEPT, MAX_COUNT
from referee.fast import bits
from referee.fast.seat_view import SeatView


class Position:
    """One view at a time, with the exact tables of scoring.

    The `turn_` arrays are by seat and by its turn. They have the rank that it played, the pile that
    it played on, and whether the viewer was then out of the count.
    """

    def __init__(self, model: Model) -> None:
        self.shows = ints(model.show)
        self.next_tail = ints(model.next_tail)
        self.tail_points = ints(model.tail_points)
        self.count_points = ints(COUNT_POINTS)
        self._likely_show = floats(model.likely_show)
        self.needs = [0] * 3
        self.thrown = [0] * 2
        self.turn_rank = [[0] * 4 for _ in range(4)]
        self.turn_tail = [[0] * 4 for _ in range(4)]
        self.turn_count = [[0] * 4 for _ in range(4)]
        self.turn_top = [[0] * 4 for _ in range(4)]
        self.turn_alone = [[0] * 4 for _ in range(4)]

    def read_scores(self, view: SeatView) -> None:
        """Take what each side needs. Beyond 121 to go, the lead is kept and the distance is not."""
        self.players = view.players
        self.sides = 3 if view.players == 3 else 2
        self.place = _within(view.seat - view.dealer - 1, view.players)
        self.role = 1 if view.seat == view.dealer else 0
        excess = 0
        for side in range(self.sides):
            score = view.scores[_within(view.seat + side - view.players, view.players)]
            self.needs[side] = view.target - score
            excess = max(excess, self.needs[side] - TARGET)
        for side in range(self.sides):
            self.needs[side] = max(self.needs[side] - excess, min(self.needs[side], 30))

    def read_play(self, view: SeatView) -> None:
        """Take the scores, the cards and the history of a view in the play."""
        self.read_scores(view)
        self.starter = bits.rank(view.starter)
        self.unseen = [4] * 13
        self.unseen[self.starter] -= 1
        self.hand = [13] * 4  # ranks in order, and then NONE
        self.held = self._take_ranks(view.hand, self.hand)
        self._take_ranks(view.thrown, self.thrown)
        self.laid = [0] * 4
        self.played = [0] * 4
        self.floor = [0] * 4  # a seat's goes rule out every card of this value or less
        self._start_count()
        for seat in range(self.players):
            for turn in range(KEPT):
                self.turn_rank[seat][turn] = NONE
        for event in range(view.events):
            seat = _within(view.history[event] // 64 - view.seat, view.players)
            what = view.history[event] % 64
            if what == bits.RESET:
                self._start_count()
            elif what == bits.GO:
                self.said_go[seat] = 1
                self.floor[seat] = max(self.floor[seat], MAX_COUNT - self.count)
            else:
                self._lay(seat, what)
        self.show = bits.show_points(view.hand | self.laid[0], view.starter, False)

    def _take_ranks(self, cards: bits.Cards, ranks: list[int]) -> int:
        """Write the ranks of some of the viewer's cards, and return how many there are."""
        size = bits.list_cards(cards, ranks)
        for slot in range(size):
            ranks[slot] = bits.rank(ranks[slot])
            self.unseen[ranks[slot]] -= 1
        return size

    def _start_count(self) -> None:
        self.tail = self.count = 0
        self.pile = [13] * 3  # its last ranks, the latest first
        self.said_go = [0] * 4

    def _lay(self, seat: int, card: int) -> None:
        rank = bits.rank(card)
        turn = self.played[seat]
        self.turn_rank[seat][turn] = rank
        self.turn_tail[seat][turn] = self.tail
        self.turn_count[seat][turn] = self.count
        self.turn_top[seat][turn] = self.pile[0]
        self.turn_alone[seat][turn] = self.is_out(0)
        self.played[seat] += 1
        self.laid[seat] |= bits.only(card)
        self.unseen[rank] -= 1
        self.tail = self.next_tail[self.tail, rank]
        self.count += bits.value(card)
        self.pile[2] = self.pile[1]
        self.pile[1] = self.pile[0]
        self.pile[0] = rank

    def is_out(self, seat: int) -> bool:
        """Return whether a seat is known to play no more in this count."""
        return self.said_go[seat] != 0 or self.played[seat] == KEPT

    def is_option(self, slot: int) -> bool:
        """Return whether the card in this slot of the hand fits, and is the first of its rank."""
        is_repeated = slot > 0 and self.hand[slot] == self.hand[slot - 1]
        return not is_repeated and self.count_points[self.count, self.hand[slot]] >= 0

    def points(self, tail: int, count: int, rank: int) -> int:
        """Return what a rank pegs on a pile, which is far below zero if it does not fit."""
        return self.tail_points[tail, rank] + self.count_points[count, rank]

    def list_points(self, tail: int, count: int, by_rank: list[int]) -> None:
        """Write `points` for each rank, and for NONE."""
        for rank in range(14):
            by_rank[rank] = self.points(tail, count, rank)

    def likely_show(self, role: int, seat: int) -> float:
        """Return the mean show of a seat in this role that has played what this one has."""
        ranks = self.turn_rank[seat]
        return self._likely_show[role, ranks[0], ranks[1], ranks[2], self.starter]


class Option:
    """A rank that may be played, and what playing it leaves."""

    def __init__(self) -> None:
        self.rest = [0] * 3  # of the hand
        self.follow = [0] * 14  # what each next rank would peg, as `Position.points` has it

    def take(self, at: Position, view: SeatView, slot: int) -> None:
        self.rank = at.hand[slot]
        self.move = bits.only(bits.lowest(view.hand & bits.of_rank(self.rank)))
        self.points = min(at.points(at.tail, at.count, self.rank), 12)
        self.tail = at.next_tail[at.tail, self.rank]
        self.count = at.count + bits.value(4 * self.rank)
        at.list_points(self.tail, self.count, self.follow)
        self.then = -99  # the most that the rest of the hand pegs next
        for other in range(3):
            self.rest[other] = at.hand[other + (other >= slot)]
            self.then = max(self.then, self.follow[self.rest[other]])

    def best_answer(self, at: Position, reply: int) -> int:
        """Return the most that the rest of the hand pegs after a reply that fits."""
        tail = at.next_tail[self.tail, reply]
        count = self.count + bits.value(4 * reply)
        best = 0
        for slot in range(3):
            best = max(best, at.points(tail, count, self.rest[slot]))
        return best

    def describe(self, at: Position, row: Features) -> None:
        """Begin a row with the features that every table size has."""
        same_rank_left = 0
        for slot in range(3):
            same_rank_left += self.rest[slot] == self.rank
        row.clear()
        row.put_one_hot(self.rank, 13)
        row.put_one_hot(self.count - 1, 31)
        row.put_copies(self.rest, 3)
        row.put(at.held - 3)
        row.put(same_rank_left)
        row.put(at.unseen[self.rank] - 2)
        row.put(self.points / 2)


class Keep:
    """Four ranks that may be kept, in order, with the features that every table size has."""

    def __init__(self) -> None:
        self.ranks = [0] * 4

    def describe_ranks(self, row: Features) -> None:
        """Begin a row with which ranks are there, and which are there twice or more."""
        ranks = self.ranks
        once = [13] * 4
        twice = [13] * 4
        for slot in range(4):
            if slot == 0 or ranks[slot] != ranks[slot - 1]:
                once[slot] = ranks[slot]
            elif once[slot - 1] == ranks[slot]:
                twice[slot] = ranks[slot]
        row.clear()
        row.put_copies(once, 4)
        row.put_copies(twice, 4)

    def describe_values(self, row: Features) -> None:
        """Put how many of the cards are low, their total, and how many ranks are neighbours."""
        ranks = self.ranks
        low_cards = total = neighbours = 0
        for slot in range(4):
            low_cards += ranks[slot] < 4
            total += bits.value(4 * ranks[slot])
            neighbours += slot > 0 and ranks[slot] == ranks[slot - 1] + 1
        row.put(low_cards / 2)
        row.put(total / 10 - 2.5)
        row.put(neighbours / 2)


def _within(seat: int, players: int) -> int:
    """Return the seat that a number stands for, which may be up to one round too low."""
    return seat + players if seat < 0 else seat
