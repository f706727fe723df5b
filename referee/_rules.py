"""A game of cribbage, from the cut for deal to the skunk. No I/O and no chance."""

from bisect import bisect_right
from collections.abc import Callable, Generator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple, TypeAlias

from referee._cards import DECK, ORDER, RANK, VALUE, Card
from referee._scoring import COUNT_POINTS, NO_TAIL, show_points

LOSS, SKUNK, DOUBLE_SKUNK = 0, 1, 2
SKUNK_MARGIN, DOUBLE_SKUNK_MARGIN = 30, 60
MAX_TARGET = 1000


@dataclass(frozen=True)
class Rules:
    players: int = 2
    target: int = 121
    points: tuple[int, int, int] = (1, 2, 2)  # match points for a win, a skunk, a double skunk

    def __post_init__(self) -> None:
        if self.players not in (2, 3, 4):
            raise ValueError(f"players must be 2, 3 or 4, not {self.players}")
        if not 1 <= self.target <= MAX_TARGET:
            raise ValueError(f"target must be from 1 to {MAX_TARGET}, not {self.target}")
        if not all(0 <= points <= 1000 for points in self.points):
            raise ValueError("match points must be from 0 to 1000")

    @property
    def sides(self) -> int:
        """Side `n` is seat `n`, and with four players also its partner, seat `n + 2`."""
        return 3 if self.players == 3 else 2

    @property
    def hand_size(self) -> int:
        return 6 if self.players == 2 else 5


class Cards(NamedTuple):
    """What the deck holds for one deal."""

    hands: list[list[Card]]  # each in order
    starter: Card
    extra: Card | None = None  # with three players, the deck's card in the crib


class IllegalMove(Exception):
    """A move that the rules do not allow. The game is left as it was."""


class _Won(Exception):
    """Unwinds the deal at the instant that a side reaches the target."""


# Told of each step just after it happens: its kind, the seat, its points and its cards.
# The kinds: deal, throw, starter, play, pass, go, last, reset, hand, crib.
Watcher: TypeAlias = Callable[[str, int, int, Sequence[Card]], None]

_VALUE_OF = VALUE.__getitem__
_PLAYED = [
    {card: (VALUE[card], RANK[card], f"{seat}:{card}") for card in DECK} for seat in range(4)
]
_GO = [f"{seat}:go" for seat in range(4)]


def _over(card: Card) -> None:
    raise IllegalMove("the game is not under way")


def cut_for_deal(players: int, cut: Callable[[int], Sequence[Card]]) -> int:
    """The lowest rank deals, and seats tied for lowest cut again. `cut(n)` cuts `n` cards."""
    seats = list(range(players))
    while len(seats) > 1:
        ranks = [RANK[card] for card in cut(len(seats))]
        seats = [seat for seat, rank in zip(seats, ranks, strict=True) if rank == min(ranks)]
    return seats[0]


@cache
def _from_pone(players: int, dealer: int) -> tuple[int, ...]:
    return (*range(dealer + 1, players), *range(dealer + 1))


class Deal:
    """One deal as it stands, hidden cards and all. Lists have one entry a seat."""

    def __init__(self, number: int, dealer: int, cards: Cards) -> None:
        players = len(cards.hands)
        self.number = number
        self.dealer = dealer
        self.cards = cards
        self.starter = cards.starter
        self.hands = cards.hands.copy()  # what is still held; a throw replaces the list
        self.thrown: list[Sequence[Card]] = [()] * players
        self.crib = [cards.extra] if cards.extra else []
        self.starter_turned = False
        self.crib_shown = False
        self.plays: list[Card] = []
        self.history: list[str] = []  # SEAT:CARD, SEAT:go and reset
        self.pile: list[Card] = []
        self.count = 0
        self.pegged = [0] * players  # in the play, with heels
        self.shown = [0] * players
        self.crib_points = 0
        self.scores: list[int] = []  # set when the deal ends


class Game:
    """Once started, runs on by itself until seat `turn` must choose, or there is a `winner`.

    While `legal` is empty the choice is a `throw`; otherwise it is a `play`.
    """

    def __init__(
        self,
        rules: Rules,
        dealer: int,
        shuffle: Callable[[int], Cards],
        *,
        watch: Watcher | None = None,
        ask_lone_cards: bool = False,
    ) -> None:
        self.rules = rules
        self.scores = [0] * rules.players
        self.deals: list[Deal] = []
        self.deal: Deal
        self.turn = dealer
        self.legal: Sequence[Card] = ()
        self.winner: int | None = None
        # `play` without its check, for a card that is known to be in `legal`.
        self.lay: Callable[[Card], None] = _over
        self._shuffle = shuffle
        self._watch = watch
        self._forced = 0 if ask_lone_cards else 1  # so few legal cards are played unasked
        self._left_of = _from_pone(rules.players, 0)
        # Below this score a peg only moves: no win, no partner and no watcher.
        self._plain_below = 0 if watch or rules.players == 4 else rules.target

    def start(self) -> "Game":
        steps = self._deals()
        self.lay = steps.send
        next(steps)
        return self

    def throw(self, cards: Sequence[Card]) -> None:
        deal, seat = self.deal, self.turn
        kept = deal.hands[seat].copy()
        try:
            for card in cards:
                kept.remove(card)
        except ValueError:
            why = "thrown twice" if card in deal.hands[seat] else "not in the hand"
            raise IllegalMove(f"{card} is {why}") from None
        if len(kept) != 4:
            due = self.rules.hand_size - 4
            raise IllegalMove(f"the crib takes {due} of its cards, not {len(cards)}")
        if ORDER[cards[0]] > ORDER[cards[-1]]:
            cards = cards[::-1]
        deal.hands[seat] = kept
        deal.thrown[seat] = cards
        deal.crib += cards
        if self._watch:
            self._watch("throw", seat, 0, cards)
        if seat == deal.dealer:
            self.lay(deal.starter)  # the crib is full: go on to the play
        else:
            self.turn = self._left_of[seat]

    def play(self, card: Card) -> None:
        if card in self.legal:
            self.lay(card)
            return
        deal, seat = self.deal, self.turn
        if card in deal.hands[seat]:
            raise IllegalMove(f"{card} takes the count from {deal.count} past 31")
        if card in deal.thrown[seat]:
            raise IllegalMove(f"{card} was thrown to the crib")
        if card in deal.plays:
            raise IllegalMove(f"{card} has already been played")
        raise IllegalMove(f"{card} is not in the hand")

    def _deals(self) -> Generator[None, Card, None]:
        """The whole game. It pauses for each deal's throws, and wherever a card must be chosen."""
        left_of, forced, watch, peg = self._left_of, self._forced, self._watch, self._peg
        deal = self._new_deal(self.turn)
        with suppress(_Won):
            while True:
                yield
                self._turn_starter(deal)
                hands, history, plays, pegged = deal.hands, deal.history, deal.plays, deal.pegged
                kept = list(map(tuple, hands))
                last, more = deal.dealer, True
                while more:  # once for each count
                    pile = deal.pile = []
                    count = deal.count = 0
                    seat, tail, said_go = last, NO_TAIL, []
                    while count < 31:
                        seat = left_of[seat]
                        legal = hand = hands[seat]  # in order, so the cards that fit come first
                        if count > 21:
                            legal = hand[: bisect_right(hand, 31 - count, key=_VALUE_OF)]
                        if not legal:
                            if hand and seat not in said_go:
                                said_go.append(seat)
                                history.append(_GO[seat])
                                if watch:
                                    watch("pass", seat, 0, ())
                            if seat == last:  # nobody can play
                                break
                            continue
                        if len(legal) > forced:
                            self.turn = seat
                            self.legal = legal
                            card = yield
                        else:
                            card = legal[0]
                        value, rank, entry = _PLAYED[seat][card]
                        hand.remove(card)
                        pile.append(card)
                        plays.append(card)
                        history.append(entry)
                        count = deal.count = count + value
                        tail = tail.then[rank] or tail.add(rank)
                        last = seat
                        if (points := tail.points + COUNT_POINTS[count]) or watch:
                            pegged[seat] += points
                            peg("play", seat, points, (card,))
                    more = self._end_count(deal, last)
                self._the_show(deal, kept)
                deal.scores = self.scores.copy()
                deal = self._new_deal(left_of[deal.dealer])
        deal.scores = self.scores.copy()
        self.lay = _over
        yield

    def _new_deal(self, dealer: int) -> Deal:
        number = len(self.deals) + 1
        deal = self.deal = Deal(number, dealer, self._shuffle(number))
        self.deals.append(deal)
        self.turn, self.legal = self._left_of[dealer], ()
        if self._watch:
            self._watch("deal", dealer, 0, ())
        return deal

    def _turn_starter(self, deal: Deal) -> None:
        deal.starter_turned = True
        heels = deal.pegged[deal.dealer] = 2 if deal.starter[0] == "J" else 0
        if heels or self._watch:
            self._peg("starter", deal.dealer, heels, (deal.starter,))

    def _end_count(self, deal: Deal, last: int) -> bool:
        """Peg the go for `last`, who played last, and say whether the play goes on."""
        more = any(deal.hands)
        if deal.count < 31:
            deal.pegged[last] += 1
            self._peg("go" if more else "last", last, 1, ())
        if more:
            deal.history.append("reset")
            if self._watch:
                self._watch("reset", self._left_of[last], 0, ())
        return more

    def _the_show(self, deal: Deal, kept: list[tuple[Card, ...]]) -> None:
        starter = deal.starter
        for seat in _from_pone(self.rules.players, deal.dealer):
            points = deal.shown[seat] = show_points(kept[seat], starter)
            self._peg("hand", seat, points, kept[seat])
        deal.crib_shown = True
        deal.crib_points = show_points(deal.crib, starter, True)
        self._peg("crib", deal.dealer, deal.crib_points, deal.crib)

    def _peg(self, kind: str, seat: int, points: int, cards: Sequence[Card]) -> None:
        scores = self.scores
        score = scores[seat] = scores[seat] + points
        if score < self._plain_below:
            return
        rules = self.rules
        if score >= rules.target:
            scores[seat], self.winner = rules.target, seat % rules.sides
        if rules.players == 4:
            scores[seat ^ 2] = scores[seat]
        if self._watch:
            self._watch(kind, seat, points, cards)
        if self.winner is not None:
            raise _Won

    def forfeit(self, seat: int) -> None:
        """The best of the other sides wins; of two that are level, the one to show first."""
        sides = self.rules.sides
        others = [
            s for s in _from_pone(self.rules.players, self.deal.dealer) if s % sides != seat % sides
        ]
        self.deal.scores = self.scores.copy()
        self.winner = max(others, key=self.scores.__getitem__) % sides
        for partner in range(self.winner, self.rules.players, sides):
            self.scores[partner] = self.rules.target
        self.lay = _over


def judge_loss(rules: Rules, score: int, side: int, faulted: int | None) -> tuple[int, int]:
    """How badly `side` lost on `score`, and the winner's match points for that.

    `faulted` is the seat that forfeited the game, if any did.
    """
    if faulted is None:
        short = rules.target - score
        loss = (
            DOUBLE_SKUNK if short > DOUBLE_SKUNK_MARGIN else SKUNK if short > SKUNK_MARGIN else LOSS
        )
        return loss, rules.points[loss]
    if faulted % rules.sides == side:
        return SKUNK, max(rules.points)
    return LOSS, rules.points[LOSS]
