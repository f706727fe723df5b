"""Read and write a match log's lines: a header, and then one game to a line."""

from collections.abc import Iterable, Mapping
from functools import cached_property, lru_cache
from typing import Annotated, TypeAlias, TypeVar

import msgspec
from msgspec import Meta, Struct, field

from referee.cribbage.rules import Rules

FORMAT = "cribbage-match"
VERSION = 1
TAKEN_BACK_VERSION = 2  # only for a log with such a game, which an older reader would count
MAX_LOG_LINE = 4 << 20  # bytes

_Count: TypeAlias = Annotated[int, Meta(ge=0, le=10**9)]
_Number: TypeAlias = Annotated[int, Meta(ge=1, le=10**15)]
_Microseconds: TypeAlias = Annotated[int, Meta(ge=0, le=10**15)]
_Numbers: TypeAlias = dict[str, int | float]
_Seat: TypeAlias = Annotated[int, Meta(ge=0, le=3)]
# A seat's totals over the deals played to their end. As dealer: deals, play, hand, crib.
# Otherwise: deals, play, hand.
Points: TypeAlias = tuple[_Count, _Count, _Count, _Count, _Count, _Count, _Count]


class LogError(ValueError):
    """A line of a log does not follow the format."""


class _FormatAndVersion(Struct):
    format: object = None
    version: object = None


class RulesRecord(Struct, frozen=True):
    """The rules as they are stored. A field added here changes every stored format."""

    players: int = 2
    target: int = 121
    points: tuple[int, int, int] = (1, 2, 2)

    def __post_init__(self) -> None:
        self.rules()  # so that a reader refuses what no game could have

    @classmethod
    def of(cls, rules: Rules) -> "RulesRecord":
        return cls(rules.players, rules.target, rules.points)

    def rules(self) -> Rules:
        return Rules(self.players, self.target, self.points)


class Trial(Struct):
    """The part that a match has in a tuning."""

    generation: _Count  # 0 for the last match
    values: dict[str, float]  # of the first bot's variables
    basis: dict[str, float] | None  # its generation's mean, or the values of its last opponent


class DuelTerms(Struct):
    """The test that a duel applies to its first bot."""

    margin: Annotated[float, Meta(gt=0, lt=50)]
    no_worse: bool = False


class Header(Struct, omit_defaults=True, dict=True):
    """A log's first line."""

    format: str
    version: int
    bots: list[str]
    stored_rules: RulesRecord = field(name="rules")
    move_ms: _Count | None = None
    versions: dict[str, str] | None = None  # by bot
    cards: str | None = None  # logs that have the same have the same cards in each round
    trial: Trial | None = None
    duel: DuelTerms | None = None

    @cached_property
    def rules(self) -> Rules:
        return self.stored_rules.rules()


class FaultRecord(Struct):
    seat: _Seat
    kind: str
    detail: str = ""
    request: str | None = None
    reply: str | None = None
    stderr: str = ""
    out: bool = False  # the bot has lost the rest of the match
    comment: str | msgspec.UnsetType = msgspec.UNSET  # that came before the reply


class RestartRecord(Struct):
    """Why a seat's process was replaced."""

    seat: _Seat
    kind: str
    detail: str = ""
    stderr: str = ""


class DealRecord(Struct, omit_defaults=True, gc=False):
    dealer: _Seat
    hands: list[str]
    thrown: list[str | None]
    starter: str | None
    plays: str
    scores: list[_Count]
    extra: str | None = None
    comments: dict[str, str] | None = None  # by the cards of the move
    numbers: dict[str, _Numbers] | None = None  # likewise


class GameRecord(Struct, omit_defaults=True, gc=False):
    game: _Number
    round: _Number
    seats: list[str]
    deals: msgspec.Raw  # left unread until `read_deals`: the standings do not need them
    scores: list[_Count]
    winner: _Seat
    points: list[Points] | None = None
    chance: str = ""
    fault: FaultRecord | None = None
    restarts: list[_Count] | None = None
    restart_causes: list[RestartRecord] | None = None
    time: list[tuple[_Count, _Microseconds]] | None = None  # by seat: its replies, and their time
    versions: dict[str, str] | None = None  # where they are not the header's
    taken_back: _Count = 0  # moves, by a person; such a game is in no standings
    numbers: list[_Numbers] | None = None  # by seat, the totals of those on its replies
    first_choices: dict[str, str] | None = None  # by request, the moves that a person took back
    hinted: list[str] | None = None  # the requests that a person answered after a hint

    @property
    def conceded(self) -> bool:
        """Return whether it was never played, because a bot had forfeited the rest of the match."""
        return bool(self.fault and self.fault.out and not self.fault.request)


encode = msgspec.json.Encoder().encode
_encoder = msgspec.json.Encoder()


def encode_lines(items: Iterable[object]) -> bytes:
    return _encoder.encode_lines(items)


_T = TypeVar("_T")
_GAME = msgspec.json.Decoder(GameRecord)
_DEALS = msgspec.json.Decoder(list[DealRecord])


def _decode(decoder: "msgspec.json.Decoder[_T]", data: bytes | msgspec.Raw) -> _T:
    try:
        return decoder.decode(data)
    except (msgspec.DecodeError, UnicodeError) as error:
        raise LogError(str(error).replace("`$.", "`")) from None
    except RecursionError:
        raise LogError("the JSON is nested too deeply") from None


def new_header(bots: list[str], rules: Rules, move_ms: int) -> Header:
    return Header(FORMAT, VERSION, bots, RulesRecord.of(rules), move_ms)


def read_header(line: bytes) -> Header:
    try:
        label = _decode(msgspec.json.Decoder(_FormatAndVersion), line)
    except LogError as error:
        raise LogError(f"this is not a match log's header: {error}") from None
    if label.format != FORMAT:
        raise LogError(f'this is not a match log, whose first line holds "format":"{FORMAT}"')
    if isinstance(label.version, int) and label.version > TAKEN_BACK_VERSION:
        raise LogError(
            f"the log has format version {label.version}, and this release reads up to"
            f" version {TAKEN_BACK_VERSION}: upgrade cribbage-arena"
        )
    header = _decode(msgspec.json.Decoder(Header), line)
    if header.version < 1:
        raise LogError(f"there is no format version {header.version}")
    if not len(header.bots) == len(set(header.bots)) == header.rules.sides:
        raise LogError(f"`bots` must hold {header.rules.sides} different names")
    return header


@lru_cache(maxsize=64)
def _is_seating(seats: tuple[str, ...], *bots: str) -> bool:
    sides = len(bots)
    return set(seats[:sides]) == set(bots) and seats[sides:] == seats[: len(seats) - sides]


def read_game(line: bytes, header: Header) -> GameRecord:
    record = _decode(_GAME, line)
    players = header.rules.players
    sides = len(header.bots)
    seats = record.seats
    for name in ("seats", "scores", "points", "restarts", "time", "numbers"):
        if (values := getattr(record, name)) is not None and len(values) != players:
            raise LogError(f"`{name}` must have {players} entries, one a seat")
    if not _is_seating(tuple(seats), *header.bots):
        raise LogError("`seats` does not seat the bots that the header names")
    if record.winner >= sides:
        raise LogError(f"`winner` must be a seat below {sides}")
    if record.fault and record.fault.seat >= players:
        raise LogError(f"the fault's `seat` must be below {players}")
    if record.restart_causes and any(cause.seat >= players for cause in record.restart_causes):
        raise LogError(f"a restart's `seat` must be below {players}")
    return record


def with_versions(line: bytes, versions: Mapping[str, str]) -> bytes:
    """Return a game's line, as `encode` wrote it, with this field added."""
    return b'%s,"versions":%s}' % (line[:-1], encode(versions))


def read_deals(record: GameRecord) -> list[DealRecord]:
    return _decode(_DEALS, record.deals)
