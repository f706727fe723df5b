"""Split a bot's output into lines, and parse them."""

import re
from collections.abc import Callable
from typing import NamedTuple

from msgspec import Struct, field

from referee.cribbage.cards import CardError, Move, parse_card
from referee.formats.faults import Fault, Malformed, Refused
from referee.formats.text import excerpt, shortened

MAX_REPLY_BYTES = 4096
MAX_COMMENT_BYTES = 1 << 20  # in one line
MAX_COMMENT = 20_000  # characters kept with one move
MAX_NUMBERS = 16  # on one reply, and in one bot's totals
_NUMBER_NAME = re.compile(r"[a-z][a-z0-9_.-]{0,31}")
_NUMBER = re.compile(r"[+-]?(\d{1,15}(\.\d*)?|\.\d+)(e-\d{1,3})?", re.ASCII | re.IGNORECASE)
_PLAIN_LINES = re.compile(rb"(?:[a-z][ -~]{1,200}+\n)*+")


class Ready(NamedTuple):
    tables: int = 1
    results: bool = False
    stateless: bool = False


class Replies(Struct):
    """The replies to a batch. After a fault, the lines that came before it still count."""

    lines: list[str] = field(default_factory=list)
    comments: dict[int, str] = field(default_factory=dict)  # by the index of the line
    fault: Fault | None = None
    seconds: float = 0.0  # from the first request to the last reply
    close_call: bool = False  # a reply took over a quarter of its clock


def plain_lines(data: bytes, at: int, wanted: int) -> tuple[list[str], int]:
    """Return up to `wanted` plain ASCII lines from `at` on, and the offset at which they end."""
    plain = _PLAIN_LINES.match(data, at)
    assert plain
    *lines, surplus = plain[0].decode().split("\n", wanted)
    return lines, plain.end() - len(surplus)


class LineReader:
    def __init__(
        self, cut: Callable[[bytes, int, int], tuple[list[str], int]] = plain_lines
    ) -> None:
        self.unread = b""
        self._cut = cut

    def read(self, data: bytes, replies: Replies, wanted: int) -> None:
        """Fill `replies` up to `wanted` lines, or raise a `Fault`.

        Any more input is kept in `unread`.
        """
        data = self.unread + data
        at = 0
        lines = replies.lines
        try:
            while len(lines) < wanted:
                found, at = self._cut(data, at, wanted - len(lines))
                if found:
                    lines += found
                    continue
                end = data.find(b"\n", at)
                raw = data[at:] if end < 0 else data[at:end]
                limit = MAX_COMMENT_BYTES if raw.startswith(b"#") else MAX_REPLY_BYTES
                if len(raw) >= limit:
                    problem = f"a line must be under {limit:,} bytes"
                    raise Fault(Malformed.LONG_LINE, problem, raw[:300].decode(errors="replace"))
                if end < 0:
                    return
                at = end + 1
                _take_line(raw.decode(errors="replace").strip(), replies)
        finally:
            self.unread = data[at:]


def _take_line(line: str, replies: Replies) -> None:
    if line.startswith("#"):
        index = len(replies.lines)
        said = line[1:].removeprefix(" ")
        if earlier := replies.comments.get(index):
            said = f"{earlier}\n{said}"
        replies.comments[index] = shortened(said, MAX_COMMENT)
    elif "\ufffd" in line:
        raise Fault(Malformed.NOT_TEXT, "the line is not UTF-8 text", line)
    elif line:
        replies.lines.append(line)


def _split_line(line: str) -> tuple[str, list[str], dict[str, str]]:
    """Split a line into its verb, its other words, and its fields."""
    verb, *rest = line.split() or [""]
    words: list[str] = []
    fields: dict[str, str] = {}
    for word in rest:
        if "=" in word:
            key, _, text = word.partition("=")
            fields[key.lower()] = text
        else:
            words += word.replace(",", " ").split()
    return verb.lower(), words, fields


def parse_ready(line: str) -> Ready:
    """Parse the reply to `hello`, or raise `Refused` or a `Fault`."""
    verb, _, fields = _split_line(line)
    if verb == "refuse":
        raise Refused(line.strip()[len(verb) :].strip() or "no reason given")
    if verb != "ready":
        raise Fault(Malformed.WRONG_VERB, "expected `ready` or `refuse REASON`", line)
    tables = fields.get("tables", "1")
    if not (tables.isascii() and tables.isdigit() and len(tables) < 20 and int(tables) > 0):
        raise Fault(Malformed.BAD_FIELD, "`tables` must be a whole number from 1 up", line)
    switches = []
    for name in ("results", "stateless"):
        word = fields.get(name, "no").lower()
        if word not in ("yes", "no"):
            raise Fault(Malformed.BAD_FIELD, f"`{name}` must be `yes` or `no`", line)
        switches.append(word == "yes")
    return Ready(int(tables), *switches)


def is_pause(line: str) -> bool:
    return line[:6].lower().rstrip(": \t") == "pause"


def pause_reason(line: str) -> str:
    reason = re.sub(r"(?i)\sgame=\S+", "", line)[len("pause ") :].strip()
    return excerpt(reason, 500) or "no reason given"


def parse_numbers(line: str) -> dict[str, float]:
    """Return the fields of a reply that hold numbers, such as `tokens=412`."""
    _, _, fields = _split_line(line)
    numbers = [
        (name, int(text) if text.lstrip("+-").isdigit() else float(text))
        for name, text in fields.items()
        if name != "game" and _NUMBER_NAME.fullmatch(name) and _NUMBER.fullmatch(text)
    ]
    return dict(numbers[:MAX_NUMBERS])


def parse_reply(line: str, verb: str, token: str, needs_token: bool) -> Move:
    """Return the cards of a reply to a `verb` request. The rules decide whether they are legal."""
    said, words, fields = _split_line(line)
    if is_pause(line):
        raise Fault(Malformed.PAUSE, f"it asked to pause: {pause_reason(line)}", line)
    if said != verb:
        raise Fault(Malformed.WRONG_VERB, f"expected a `{verb}` reply", line)
    try:
        cards = tuple(map(parse_card, words))
    except CardError as error:
        raise Fault(Malformed.BAD_CARD, str(error), line) from None
    if not cards:
        raise Fault(Malformed.NO_CARD, "the reply names no card", line)
    if verb == "play" and len(cards) > 1:
        raise Fault(Malformed.TOO_MANY_CARDS, f"a play names one card, not {len(cards)}", line)
    if "game" not in fields:
        if needs_token:
            problem = "a bot that asks for tables must repeat `game=` in every reply"
            raise Fault(Malformed.NO_TOKEN, problem, line)
    elif fields["game"].lower() != token:
        problem = "the reply is for another game: a line was lost, added or out of order"
        raise Fault(Malformed.WRONG_TOKEN, problem, line)
    return cards
