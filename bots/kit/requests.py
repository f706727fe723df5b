"""The referee's lines, as typed objects.

A field is parsed only when it is used, and one that the line lacks raises `ValueError`.
"""

from collections.abc import Callable, Mapping
from functools import cache
from types import MappingProxyType
from typing import TYPE_CHECKING, TypeAlias

from bots.kit.fields import (
    all_fields,
    list_field,
    number_field,
    optional_field,
    played_field,
    text_field,
)
from referee.cribbage.cards import DECK, Card

if TYPE_CHECKING:
    from referee.cribbage.view import View

_NO_NUMBERS: Mapping[str, float] = MappingProxyType({})


@cache
def view_reader() -> "Callable[[bool, str, int], View]":
    """Load what views need, which takes longer than all the rest of the kit."""
    from bots.kit.views import read_view

    return read_view


class Hello:
    """The rules and the clock of a match. A field that the line lacks has its default."""

    def __init__(self, line: str = "hello") -> None:
        self.line = line
        self.fields = all_fields(line)
        self.protocol = self._number("protocol", 1)
        self.players = self._number("players", 2)
        self.target = self._number("target", 121)
        self.points = tuple(map(int, (self.fields.get("points") or "1,2,2").split(",")))
        self.move_ms = self._number("move_ms", 2000)

    def _number(self, name: str, default: int) -> int:
        text = self.fields.get(name) or str(default)
        if not text.isdecimal() or len(text) > 18:
            raise ValueError(f"`{name}` must be a whole number, not {text[:20]!r}")
        return int(text)


class _Message:
    def __init__(self, line: str, target: int = 121, hello: Hello | None = None) -> None:
        self.line = line
        self.target = target
        self._hello = hello

    @property
    def hello(self) -> Hello:
        """Return the match's greeting. Outside a match it has the usual points and clock."""
        return self._hello or Hello(f"hello players={self.players} target={self.target}")

    @property
    def move_ms(self) -> int:
        """Return the milliseconds that a reply may take."""
        return self.hello.move_ms

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), (self.line, self.target, self._hello), vars(self)

    def __repr__(self) -> str:
        return f"<{self.line}>"

    @property
    def fields(self) -> dict[str, str]:
        """Return every field as text, with any that this release does not know."""
        return all_fields(self.line)

    @property
    def game(self) -> str:
        return optional_field(self.line, " game=")

    @property
    def deal(self) -> int:
        return number_field(self.line, " deal=")

    @property
    def seat(self) -> int:
        return number_field(self.line, " seat=")

    @property
    def dealer(self) -> int:
        return number_field(self.line, " dealer=")

    @property
    def scores(self) -> list[int]:
        """Return a score for each seat. Partners show the same score."""
        return list(map(int, text_field(self.line, " scores=").split(",")))

    @property
    def players(self) -> int:
        return text_field(self.line, " scores=").count(",") + 1

    @property
    def own_crib(self) -> bool:
        """Return whether this seat or its partner deals."""
        return (self.seat - self.dealer) % (3 if self.players == 3 else 2) == 0


class _Request(_Message):
    comment = ""  # set this to say something with the move; replays show it
    numbers = _NO_NUMBERS  # and this to have figures totalled

    @property
    def view(self) -> "View":
        """Return the same position as the engine has it, or raise `ValueError` if it is not one."""
        return view_reader()(isinstance(self, Play), self.line, self.target)

    @property
    def hand(self) -> list[Card]:
        return list_field(self.line, " hand=")

    @property
    def random(self) -> int:
        """Return a number below 2**31, which is the same whenever this run's seed is."""
        return number_field(self.line, " random=")


class Discard(_Request):
    """A request for `throw` cards of `hand`, for the crib."""

    @property
    def throw(self) -> int:
        return number_field(self.line, " throw=")


class Play(_Request):
    """A request for one of the `legal` cards."""

    @property
    def legal(self) -> list[Card]:
        return list_field(self.line, " legal=")

    @property
    def thrown(self) -> list[Card]:
        return list_field(self.line, " thrown=")

    @property
    def starter(self) -> Card:
        return text_field(self.line, " starter=")

    @property
    def count(self) -> int:
        return number_field(self.line, " count=")

    @property
    def pile(self) -> list[Card]:
        """Return the cards of this count."""
        return list_field(self.line, " pile=")

    @property
    def history(self) -> list[str]:
        """Return this deal's play so far: "SEAT:CARD", "SEAT:go" and "reset"."""
        return list_field(self.line, " history=")

    @property
    def played(self) -> list[tuple[int, Card]]:
        """Return each card of `history`, with its seat."""
        return played_field(self.line, " history=")


class Result(_Message):
    """How a deal ended."""

    @property
    def starter(self) -> Card | None:
        return text_field(self.line, " starter=") or None

    @property
    def history(self) -> list[str]:
        return list_field(self.line, " history=")

    @property
    def crib(self) -> list[Card]:
        """Return the crib, which is empty if the game ended before it was shown."""
        return list_field(self.line, " crib=")

    @property
    def winner(self) -> int | None:
        """Return the winning seat, the lower one of a partnership, once the game is over."""
        seat = optional_field(self.line, " winner=")
        return int(seat) if seat else None


Request: TypeAlias = Discard | Play


def parse_request(line: str, target: int = 121) -> Request:
    """Read a `discard` or `play` line, such as one from `arena replay --requests`."""
    line = " ".join(line.split())
    verb = line.partition(" ")[0]
    if verb not in ("discard", "play"):
        raise ValueError(f"expected a `discard` or `play` request, not {verb!r}")
    return Play(line, target) if verb == "play" else Discard(line, target)


def unseen_cards(request: Request) -> list[Card]:
    """Return the cards that the seat has not seen in this deal, in order."""
    seen = set(request.hand)
    if isinstance(request, Play):
        seen.update(request.thrown, [request.starter], (card for _, card in request.played))
    return [card for card in DECK if card not in seen]
