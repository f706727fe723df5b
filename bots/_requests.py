"""The referee's lines as typed objects. A field is converted only when it is used."""

from typing import TypeAlias

from referee._cards import Card


def _list(text: str) -> list[str]:
    return text.split(",") if text else []


def read_fields(line: str) -> tuple[str, dict[str, str]]:
    words = line.replace("=", " ").split(" ")
    if len(words) == 2 * line.count(" ") + 1 == 2 * line.count("=") + 1:  # the quick, usual case
        return words[0], dict(zip(words[1::2], words[2::2]))  # noqa: B905
    verb, *words = line.split()
    return verb, dict(word.partition("=")[::2] for word in words)


class _Message:
    __slots__ = ("fields", "target")

    def __init__(self, fields: dict[str, str], target: int = 121) -> None:
        self.fields = fields  # as text, with any that this release does not know
        self.target = target

    def __repr__(self) -> str:
        fields = " ".join(f"{key}={text}" for key, text in self.fields.items())
        return f"<{type(self).__name__.lower()} {fields}>"

    @property
    def game(self) -> str:
        return self.fields["game"]

    @property
    def deal(self) -> int:
        return int(self.fields["deal"])

    @property
    def seat(self) -> int:
        return int(self.fields["seat"])

    @property
    def dealer(self) -> int:
        return int(self.fields["dealer"])

    @property
    def scores(self) -> list[int]:
        """One a seat. Partners show the same score."""
        return list(map(int, self.fields["scores"].split(",")))

    @property
    def players(self) -> int:
        return self.fields["scores"].count(",") + 1

    @property
    def own_crib(self) -> bool:
        """Whether this seat or its partner deals."""
        return (self.seat - self.dealer) % (3 if self.players == 3 else 2) == 0


class _Request(_Message):
    __slots__ = ("comment",)
    comment: str  # set this to say something with the move; replays show it

    @property
    def hand(self) -> list[Card]:
        return self.fields["hand"].split(",")

    @property
    def random(self) -> int:
        """Below 2**31, and the same whenever this run's seed is."""
        return int(self.fields["random"])


class Discard(_Request):
    """Choose `throw` cards of `hand` for the crib."""

    __slots__ = ()

    @property
    def throw(self) -> int:
        return int(self.fields["throw"])


class Play(_Request):
    """Choose one of the `legal` cards."""

    __slots__ = ()

    @property
    def legal(self) -> list[Card]:
        return self.fields["legal"].split(",")

    @property
    def thrown(self) -> list[Card]:
        return _list(self.fields["thrown"])

    @property
    def starter(self) -> Card:
        return self.fields["starter"]

    @property
    def count(self) -> int:
        return int(self.fields["count"])

    @property
    def pile(self) -> list[Card]:
        """The cards of this count."""
        return _list(self.fields["pile"])

    @property
    def history(self) -> list[str]:
        """This deal's play so far: "SEAT:CARD", "SEAT:go" and "reset"."""
        return _list(self.fields["history"])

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

    __slots__ = ()

    @property
    def starter(self) -> Card | None:
        return self.fields["starter"] or None

    @property
    def history(self) -> list[str]:
        return _list(self.fields["history"])

    @property
    def crib(self) -> list[Card]:
        """Empty if the game ended before it was shown."""
        return _list(self.fields["crib"])

    @property
    def winner(self) -> int | None:
        """A seat, the lower one of a partnership, once the game is over."""
        return int(self.fields["winner"]) if "winner" in self.fields else None


Request: TypeAlias = Discard | Play


def parse_request(line: str, target: int = 121) -> Request:
    """Read a `discard` or `play` line, such as one from `arena replay --requests`."""
    verb, fields = read_fields(line.strip())
    if verb not in ("discard", "play"):
        raise ValueError(f"expected a `discard` or `play` request, not {verb!r}")
    return Play(fields, target) if verb == "play" else Discard(fields, target)
