"""Turn events into steps, and decide what each seat may see of them."""

from collections.abc import Callable, Iterable, Sequence
from enum import StrEnum, auto
from functools import lru_cache

from msgspec import Struct

from arena.narration.words import YOU, call_play, call_show, ending
from referee.cribbage.cards import DECK, Card, Move, in_order, total, without
from referee.cribbage.events import (
    CountReset,
    Dealt,
    Event,
    PeggedGo,
    Played,
    SaidGo,
    Shown,
    StarterTurned,
    Threw,
    Won,
)
from referee.cribbage.rules import Rules
from referee.cribbage.scoring import Combination, play_combinations, show_combinations
from referee.formats.log import FaultRecord, GameRecord
from referee.formats.replies import MAX_COMMENT
from referee.formats.text import excerpt, printable_lines
from referee.match.replay import Replay

_show_combinations = lru_cache(maxsize=64)(show_combinations)  # each narrator of a game asks


class Moment(StrEnum):
    DEAL = auto()
    THROW = auto()
    STARTER = auto()
    PLAY = auto()
    SAID_GO = auto()
    PEGGED_GO = auto()
    RESET = auto()
    HAND = auto()
    CRIB = auto()
    END = auto()


class Step(Struct):
    """What happened, and how things stood just after. A face-down card is None."""

    kind: Moment
    text: str
    deal: int
    dealer: int
    seat: int
    cards: list[Card]  # those of the move or the show, if they may be seen
    points: int
    combinations: list[Combination]
    scores: list[int]  # one a side: the front pegs
    behind: list[int]  # the back pegs
    hops: list[int]  # how often each side has pegged, which tells which of its two pegs leads
    hands: list[list[Card | None]]
    crib: list[Card | None]
    starter: Card | None
    pile: list[Card]
    count: int
    comment: str = ""


class Narrator:
    """Tells a game as the seat `onlooker` sees it, or with every card face up."""

    def __init__(
        self,
        rules: Rules,
        names: Sequence[str],
        onlooker: int | None = None,
        format_card: Callable[[Card], str] = str,
    ) -> None:
        self._rules = rules
        self._names = names
        self._onlooker = onlooker
        self._format_card = format_card
        self._scores = [0] * rules.sides
        self._behind = [0] * rules.sides
        self._hops = [0] * rules.sides
        self._starter: Card | None = None
        self._pile: list[Card] = []
        self._crib: list[Card] = []

    def sees(self, seat: int) -> bool:
        """Return whether the onlooker may know a seat's cards, comments and chances."""
        return self._onlooker in (None, seat)

    def tell(self, event: Event, fault: FaultRecord | None = None) -> Step:
        """Return the step for an event. `fault` is what ends the game, if it ends by forfeit."""
        match event:
            case Dealt():
                return self._dealt(event)
            case Threw(seat, cards):
                self._lay_down(seat, cards)
                self._crib = list(in_order([*self._crib, *cards]))
                seen = cards if self.sees(seat) else ()
                what = self._list(seen) or ("two cards" if len(cards) == 2 else "a card")
                text = f"{self._does(seat, 'throw')} {what} to the crib."
                return self._step(Moment.THROW, seat, text, seen)
            case StarterTurned(seat, card, points):
                self._starter = card
                jack = f" {self._does(seat, 'peg')} two for his heels." if points else ""
                text = f"The starter is {self._format_card(card)}.{jack}"
                return self._step(Moment.STARTER, seat, text, (card,), points)
            case Played():
                return self._played(event)
            case SaidGo(seat):
                return self._step(Moment.SAID_GO, seat, f"{self._does(seat, 'say')} go.")
            case PeggedGo(seat, points, last_card):
                text = (
                    f"{self._does(seat, 'peg')} one for {'last card' if last_card else 'the go'}."
                )
                return self._step(Moment.PEGGED_GO, seat, text, (), points)
            case CountReset():
                self._pile = []
                return self._step(Moment.RESET, self._dealer, "The count starts again.")
            case Shown():
                return self._shown(event)
            case Won(side):
                return self._won(side, fault)

    def _dealt(self, event: Dealt) -> Step:
        self._deal = event.deal
        self._dealer = event.dealer
        self._hands = list(event.hands)
        self._kept = list(event.hands)
        self._crib = [event.extra] if event.extra else []
        self._starter = None
        self._pile = []
        self._face_up = set(DECK if self._onlooker is None else event.hands[self._onlooker])
        text = f"Deal {event.deal}: {self._does(event.dealer, 'deal')}."
        return self._step(Moment.DEAL, event.dealer, text)

    def _lay_down(self, seat: int, cards: Move) -> None:
        self._hands[seat] = without(self._hands[seat], cards)
        if not self._starter:
            self._kept[seat] = self._hands[seat]

    def _played(self, event: Played) -> Step:
        self._lay_down(event.seat, (event.card,))
        self._face_up.add(event.card)
        self._pile.append(event.card)
        found = play_combinations(self._pile) if event.points else []
        text = f"{self._does(event.seat, 'play')} {self._format_card(event.card)}"
        text += f", count {total(self._pile)}{': ' if found else ''}{call_play(found)}."
        return self._step(Moment.PLAY, event.seat, text, (event.card,), event.points, found)

    def _shown(self, event: Shown) -> Step:
        assert self._starter
        self._hands = self._kept.copy()
        self._pile = []
        self._face_up.update(event.cards)
        found = _show_combinations(event.cards, self._starter, event.crib)
        kind = Moment.CRIB if event.crib else Moment.HAND
        name = self._names[event.seat]
        whose = "Your" if name is YOU else f"{name}'s"
        text = (
            f"{whose} {kind} {self._list(event.cards)} scores {event.points}: {call_show(found)}."
        )
        return self._step(kind, event.seat, text, event.cards, event.points, found)

    def _won(self, side: int, fault: FaultRecord | None) -> Step:
        self._peg(side, self._rules.target)
        partners = [
            "you" if name is YOU else name for name in self._names[side :: self._rules.sides]
        ]
        who = self._does(side, "win")
        if len(partners) > 1:
            who = f"The partnership of {' and '.join(partners)} wins"
        text = f"{who} {ending(self._rules, self._scores, side, fault)}."
        if fault:
            may_tell = fault.detail and self.sees(fault.seat)  # the detail may name a held card
            detail = f": {excerpt(fault.detail, 400)}" if may_tell else ""
            text = f"{self._does(fault.seat, 'forfeit')}{detail}. {text}"
        return self._step(Moment.END, side, text)

    def _does(self, seat: int, verb: str) -> str:
        name = self._names[seat]
        return f"{name} {verb}{'' if name is YOU else 's'}"

    def _list(self, cards: Iterable[Card]) -> str:
        return " ".join(map(self._format_card, cards))

    def _peg(self, seat: int, points: int) -> None:
        """Move a side's back peg past its front one."""
        side = self._rules.side_of(seat)
        reached = min(self._scores[side] + points, self._rules.target)
        if reached != self._scores[side]:
            self._behind[side] = self._scores[side]
            self._scores[side] = reached
            self._hops[side] += 1

    def _faces(self, cards: Sequence[Card]) -> list[Card | None]:
        """Hide unseen cards, and put them last so that the order does not reveal them."""
        known = [card for card in cards if card in self._face_up]
        return [*known, *[None] * (len(cards) - len(known))]

    def _step(
        self,
        kind: Moment,
        seat: int,
        text: str,
        cards: Sequence[Card] = (),
        points: int = 0,
        found: Sequence[Combination] = (),
    ) -> Step:
        self._peg(seat, points)
        return Step(
            kind=kind,
            text=text,
            deal=self._deal,
            dealer=self._dealer,
            seat=seat,
            cards=list(cards),
            points=points,
            combinations=list(found),
            scores=self._scores.copy(),
            behind=self._behind.copy(),
            hops=self._hops.copy(),
            hands=list(map(self._faces, self._hands)),
            crib=self._faces(self._crib),
            starter=self._starter,
            pile=self._pile.copy(),
            count=total(self._pile),
        )


def tell_game(rules: Rules, record: GameRecord, *narrators: Narrator) -> list[list[Step]]:
    """Return a logged game as each narrator tells it, with the comments that it may show."""
    replay = Replay(rules, record)
    events = replay.events()
    told = [[narrator.tell(event, record.fault) for event in events] for narrator in narrators]
    for narrator, steps in zip(narrators, told, strict=True):
        for step in steps:
            if step.kind in (Moment.THROW, Moment.PLAY) and narrator.sees(step.seat):
                step.comment = printable_lines(replay.comment(step.deal, step.cards)[:MAX_COMMENT])
        if record.fault and record.fault.comment and narrator.sees(record.fault.seat):
            steps[-1].comment = printable_lines(record.fault.comment[:MAX_COMMENT])
    return told
