"""A seat's view in numbers, which either engine can fill in and compiled code can read."""

from collections.abc import Sequence

from referee.cribbage.cards import Card
from referee.cribbage.events import CountReset, Played, PlayEvent, SaidGo
from referee.cribbage.game import check_start
from referee.cribbage.rules import KEPT, MAX_COUNT, MAX_TARGET, Rules
from referee.cribbage.view import OVER, PLAY, THROW, View
from referee.fast import bits

# A count that ends early has three cards or more. So a deal's 16 cards make at most 6 counts, each
# with at most 4 goes and a reset.
_MOST_EVENTS = 46
_EVENTS: list[PlayEvent | None] = [None] * 4096  # those that have been made, which are frozen


class SeatView:
    """All that a `View` holds, with cards and sets of cards as `bits` numbers them.

    An entry of `history` is 64 times a seat, plus a card, `bits.GO` or `bits.RESET`. `plays` has
    just the cards, of which the last `pile_size` are the pile.
    """

    def __init__(self) -> None:
        self.players = 2
        self.target = 121
        self.deal = 1
        self.dealer = self.seat = self.turn = 0
        self.is_over = False
        self.scores = [0] * 4
        self.hand = self.thrown = self.legal = 0
        self.starter = bits.NO_CARD
        self.history = [0] * 46
        self.plays = [0] * 16
        self.events = self.played = self.pile_size = self.count = 0

    def note(self, seat: int, what: int) -> None:
        """Add an event to the play."""
        if self.events == _MOST_EVENTS:
            raise ValueError("`history` is longer than any deal")
        if what == bits.RESET:
            self.pile_size = self.count = 0
        elif what != bits.GO:
            if self.count + bits.value(what) > MAX_COUNT:
                entry = f"{seat}:{bits.name_of(what)}"
                raise ValueError(f"`history` passes 31 at {entry}: is a `reset` missing?")
            if self.played == KEPT * self.players:
                raise ValueError(f"in `history` a seat plays more than {KEPT} cards")
            self.plays[self.played] = what
            self.played += 1
            self.pile_size += 1
            self.count += bits.value(what)
        self.history[self.events] = 64 * seat + what
        self.events += 1

    def laid_by(self, seat: int) -> bits.Cards:
        """Return the cards that a seat has played."""
        cards = 0
        for event in range(self.events):
            what = self.history[event] - 64 * seat
            if 0 <= what < bits.GO:
                cards |= bits.only(what)
        return cards

    def points_for(self, card: int) -> int:
        """Return what a card would peg on the pile."""
        return bits.points_on(self.plays, self.played - self.pile_size, self.played, card)

    def read(self, view: View) -> None:
        """Take any view of a game. Its pile is worked out from its history."""
        self.players = view.rules.players
        self.target = view.rules.target
        if not (2 <= self.players <= 4 and 1 <= self.target <= MAX_TARGET):
            raise ValueError(f"these rules are out of bounds: {view.rules}")
        if len(view.scores) != self.players:
            check_start(view.rules, view.scores, 0)
        for seat in range(self.players):
            self.scores[seat] = view.scores[seat]
        self.deal = view.deal
        self.dealer = _seat(view.dealer, self.players)
        self.seat = _seat(view.seat, self.players)
        self.turn = _seat(view.turn, self.players)
        self.is_over = view.phase == OVER
        self.hand = _set_of(view.hand)
        self.thrown = _set_of(view.thrown)
        self.legal = _set_of(view.legal)
        self.starter = bits.NO_CARD
        if view.starter is not None:
            self.starter = bits.lowest(_set_of((view.starter,)))
        self.events = self.played = self.pile_size = self.count = 0
        for event in view.history:
            if isinstance(event, Played):
                self.note(_seat(event.seat, self.players), bits.lowest(_set_of((event.card,))))
            elif isinstance(event, SaidGo):
                self.note(_seat(event.seat, self.players), bits.GO)
            elif isinstance(event, CountReset):
                self.note(0, bits.RESET)
            else:
                raise ValueError(f"`history` has {event!r}, which is no event of the play")

    def read_choice(self, view: View) -> None:
        """Take a view as `read` does, but only one in which its seat could have to move."""
        self.read(view)
        if self.is_over or self.turn != self.seat:
            raise ValueError("only the view of a seat that is on turn can be judged")
        if (self.starter == bits.NO_CARD) != (view.phase == THROW):
            raise ValueError("a view has a `starter` in the play, and none before")
        self.check_scores()
        self.check_choice("`history`")
        if view.count != self.count or tuple(view.pile) != self.pile():
            raise ValueError("`pile` or `count` is at odds with `history`")
        if self.legal != (bits.playable(self.hand, self.count) if self.thrown else 0):
            raise ValueError("`legal` is at odds with `hand`")

    def check_scores(self) -> None:
        """Raise `ValueError` unless a game could stand at these scores with this dealer."""
        sides = 3 if self.players == 3 else 2
        for seat in range(self.players):
            score = self.scores[seat]
            is_sound = 0 <= score < self.target and score == self.scores[seat % sides]
            if not is_sound or self.dealer >= self.players:
                check_start(Rules(self.players, self.target), self._scores(), self.dealer)

    def check_choice(self, history: str) -> None:
        """Raise `ValueError` unless the cards fit together, and leave the seat a move.

        `history` is what a message calls the play so far.
        """
        throw_size = 2 if self.players == 2 else 1
        if self.starter == bits.NO_CARD:
            _check_size("`thrown`", self.thrown, 0)
            _check_size("`hand`", self.hand, KEPT + throw_size)
            return
        _check_size("`thrown`", self.thrown, throw_size)
        seen = self.hand | self.thrown
        twice = self.hand & self.thrown | seen & bits.only(self.starter)
        seen |= bits.only(self.starter)
        played = [0] * 4
        leader = self.seat
        for event in reversed(range(self.events)):
            what = self.history[event] % 64
            if what < bits.GO:
                leader = self.history[event] // 64
                played[leader] += 1
                twice |= seen & bits.only(what)
                seen |= bits.only(what)
        kept = bits.size_of(self.hand) + played[self.seat]
        if kept != KEPT:
            source = history.rstrip(",")
            raise ValueError(
                f"`hand` with the seat's cards in {source} must have {KEPT} cards, not {kept}"
            )
        if max(played[0], played[1], played[2], played[3]) > KEPT:
            raise ValueError(f"in `history` a seat plays more than {KEPT} cards")
        if leader != (self.dealer + 1) % self.players:
            leader = (self.dealer + 1) % self.players
            raise ValueError(f"{history} is at odds with `dealer`: seat {leader} leads")
        if twice:
            card = bits.name_of(bits.lowest(twice))
            raise ValueError(f"{card} is twice among `hand`, `thrown`, `starter` and `history`")
        if not bits.playable(self.hand, self.count):
            raise ValueError(f"no card of `hand` fits a count of {self.count}")

    def _scores(self) -> tuple[int, ...]:
        scores = self.scores
        if self.players == 2:
            return scores[0], scores[1]
        return (scores[0], scores[1], scores[2], scores[3])[: self.players]

    def pile(self) -> tuple[Card, ...]:
        return bits.names_in(self.plays, self.played - self.pile_size, self.played)

    def _history(self) -> tuple[PlayEvent, ...]:
        if not self.events:
            return ()
        events = []
        first = played = 0
        for event in range(self.events):
            what = self.history[event] % 64
            points = 0
            if what == bits.RESET:
                first = played
            elif what != bits.GO:
                points = bits.points_on(self.plays, first, played, what)
                played += 1
            events.append(_event(self.history[event] // 64, what, points))
        return tuple(events)

    def as_view(self, rules: Rules) -> View:
        is_turned = self.starter != bits.NO_CARD
        return View(
            rules,
            OVER if self.is_over else PLAY if is_turned else THROW,
            self.seat,
            self.turn,
            self.deal,
            self.dealer,
            self._scores(),
            bits.names_of(self.hand),
            bits.names_of(self.thrown),
            bits.name_of(self.starter) if is_turned else None,
            self.pile(),
            self._history(),
            self.count,
            bits.names_of(self.legal),
        )


def _seat(seat: int, players: int) -> int:
    if not 0 <= seat < players:
        raise ValueError(f"there is no seat {seat!r} among {players} players")
    return seat


def _set_of(names: Sequence[Card]) -> bits.Cards:
    cards = bits.set_of(names, len(names))
    if names and not cards:
        raise ValueError(f"in this view, {names!r} are not cards, or are in two places")
    return cards


def _event(seat: int, what: int, points: int) -> PlayEvent:
    key = 256 * points + 64 * seat + what
    event = _EVENTS[key]
    if event is None:
        if what == bits.RESET:
            event = CountReset()
        elif what == bits.GO:
            event = SaidGo(seat)
        else:
            event = Played(seat, bits.name_of(what), points)
        _EVENTS[key] = event
    return event


def _check_size(what: str, cards: bits.Cards, size: int) -> None:
    if bits.size_of(cards) != size:
        noun = "card" if size == 1 else "cards"
        raise ValueError(f"{what} must have {size} {noun}, not {bits.size_of(cards)}")
