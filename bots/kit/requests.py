"""The referee's lines as typed objects. A field is found only when it is used."""

from typing import TypeAlias

from bots.kit.views import read_view
from referee.cribbage import Card, View


def _list(text: str) -> list[str]:
    return text.split(",") if text else []


def field(line: str, key: str) -> str:
    """The text after `key`, given as " name=", or "" if the line has no such field."""
    return line.partition(key)[2].partition(" ")[0]


class _Message:
    def __init__(self, line: str, target: int = 121) -> None:
        self.line = line
        self.target = target

    def __repr__(self) -> str:
        return f"<{self.line}>"

    @property
    def fields(self) -> dict[str, str]:
        """As text, with any that this release does not know."""
        return dict(word.partition("=")[::2] for word in self.line.split()[1:])

    @property
    def game(self) -> str:
        return field(self.line, " game=")

    @property
    def deal(self) -> int:
        return int(field(self.line, " deal="))

    @property
    def seat(self) -> int:
        return int(field(self.line, " seat="))

    @property
    def dealer(self) -> int:
        return int(field(self.line, " dealer="))

    @property
    def scores(self) -> list[int]:
        """One a seat. Partners show the same score."""
        return list(map(int, field(self.line, " scores=").split(",")))

    @property
    def players(self) -> int:
        return field(self.line, " scores=").count(",") + 1

    @property
    def own_crib(self) -> bool:
        """Whether this seat or its partner deals."""
        return (self.seat - self.dealer) % (3 if self.players == 3 else 2) == 0


class _Request(_Message):
    """Nearly every bot reads `random` or `legal`, so those are sought from the line's end."""

    comment = ""  # set this to say something with the move; replays show it

    @property
    def view(self) -> View:
        """The same position, as the engine has it. Raises `ValueError` if it is not one."""
        return read_view(isinstance(self, Play), self.fields, self.target)

    @property
    def hand(self) -> list[Card]:
        return field(self.line, " hand=").split(",")

    @property
    def random(self) -> int:
        """Below 2**31, and the same whenever this run's seed is."""
        return int(self.line.rpartition(" random=")[2].partition(" ")[0])


class Discard(_Request):
    """Choose `throw` cards of `hand` for the crib."""

    @property
    def throw(self) -> int:
        return int(field(self.line, " throw="))


class Play(_Request):
    """Choose one of the `legal` cards."""

    @property
    def legal(self) -> list[Card]:
        return self.line.rpartition(" legal=")[2].partition(" ")[0].split(",")

    @property
    def thrown(self) -> list[Card]:
        return _list(field(self.line, " thrown="))

    @property
    def starter(self) -> Card:
        return field(self.line, " starter=")

    @property
    def count(self) -> int:
        return int(field(self.line, " count="))

    @property
    def pile(self) -> list[Card]:
        """The cards of this count."""
        return _list(field(self.line, " pile="))

    @property
    def history(self) -> list[str]:
        """This deal's play so far: "SEAT:CARD", "SEAT:go" and "reset"."""
        return _list(field(self.line, " history="))

    @property
    def played(self) -> list[tuple[int, Card]]:
        """Each card of `history`, with its seat."""
        return [
            (int(step[0]), step[2:])
            for step in self.history
            if step != "reset" and step[2:] != "go"
        ]


class Result(_Message):
    """How a deal ended."""

    @property
    def starter(self) -> Card | None:
        return field(self.line, " starter=") or None

    @property
    def history(self) -> list[str]:
        return _list(field(self.line, " history="))

    @property
    def crib(self) -> list[Card]:
        """Empty if the game ended before it was shown."""
        return _list(field(self.line, " crib="))

    @property
    def winner(self) -> int | None:
        """A seat, the lower one of a partnership, once the game is over."""
        seat = field(self.line, " winner=")
        return int(seat) if seat else None


Request: TypeAlias = Discard | Play


def parse_request(line: str, target: int = 121) -> Request:
    """Read a `discard` or `play` line, such as one from `arena replay --requests`."""
    line = " ".join(line.split())
    verb = line.partition(" ")[0]
    if verb not in ("discard", "play"):
        raise ValueError(f"expected a `discard` or `play` request, not {verb!r}")
    return Play(line, target) if verb == "play" else Discard(line, target)
