"""From what a bot did wrong to why it probably did, and what to do about it."""

import re
from dataclasses import dataclass, field
from enum import Enum, auto

from referee.cribbage import Illegal
from referee.formats import Crash, Fault, Malformed, Reason, Timeout
from referee.processes import ONE_COPY_ONLY


@dataclass
class Problem(Exception):
    seen: str
    cause: str
    fix: str
    reply: str | None = None
    stderr: str = ""
    lines: list[str] = field(default_factory=list)  # that bring it about


NO_FLUSH = (
    "The bot does not flush its output: its line came only when it exited.",
    "Flush after every reply: print(..., flush=True) in Python, fflush(stdout) in C.",
)
READS_AHEAD = (
    "The bot waits for a whole buffer of input before it reads its first line, as mawk does.",
    "Read one line at a time. For awk, run `mawk -W interactive`, or use gawk.",
)
ONE_COPY = (
    ONE_COPY_ONLY,
    "Give each process files and ports of its own, and open what they share for reading only.",
)
ANSWERS_RESULT = (
    "The bot answers `result`, which takes no reply.",
    "Reply to `hello`, `discard` and `play` only.",
)
_ECHO = (
    "The bot echoes its input to standard output.",
    "Write only replies there. Log what you read to standard error.",
)
_STRAY = (
    "The bot prints something else, such as debugging, on standard output.",
    "Send it to standard error, or start the line with `#` to make it a comment.",
)
_EMPTY_LIST = (
    "The bot fails on an empty list, probably splitting `pile=` or `history=` into one empty card.",
    "Treat an empty value as a list with nothing in it.",
)
_BY_POSITION = (
    "The bot reads fields by position, or rejects fields that it does not know.",
    "Split each field at its `=`, look fields up by name, and ignore the others.",
)
_BATCH = (
    "The bot asks for tables, but does not answer a batch with one reply a request, in order.",
    "Read every line, keep nothing between games, and flush by `more=0`; or send plain `ready`.",
)
_NEVER_GREETS = (
    "The bot stopped before it had greeted. Its standard error may say why.",
    "Mend what it reports, and answer `hello` with `ready`.",
)
_MISSING = re.compile(r"(?:No module named|Cannot find module) '([\w.@-]+)'")
_BY_REASON: dict[Reason, tuple[str, str]] = {
    Malformed.NO_TOKEN: (
        "The bot asks for tables, and omits `game=` from its reply.",
        "End each reply with the request's `game=` field, or greet with plain `ready`.",
    ),
    Illegal.WRONG_NUMBER: (
        "The bot throws too few cards or too many.",
        "Throw as many as the `throw` field says: 2 with two players, and otherwise 1.",
    ),
    Malformed.NO_CARD: (
        "The bot names too few cards.",
        "Throw as many as the `throw` field says, and play one.",
    ),
    Illegal.IN_THE_CRIB: (
        "The bot plays a card that it threw to the crib.",
        "Choose from the request's `legal` field, not from the cards that were dealt.",
    ),
    Illegal.PAST_31: (
        "The bot passes 31: its card does not fit the count.",
        "Choose from the `legal` field, not from `hand`.",
    ),
    Timeout.NO_NEWLINE: (
        "The bot does not end its reply with a newline.",
        "Write one, and then flush.",
    ),
}
_BY_KIND = {
    Illegal: (
        "The bot chooses a card that it may not.",
        "Throw different cards of `hand`, and play one of `legal`.",
    ),
    Malformed: (
        "The bot does not write one well-formed reply for each request.",
        "Write `ready`, `discard 2C KH` or `play 9D`, once, on a line of its own.",
    ),
    Timeout: (
        "The bot is stuck or too slow, or is waiting for more input than one line.",
        "Read one line at a time, answer it within `move_ms`, and flush.",
    ),
    Crash: (
        "The bot stopped. Its standard error may say why.",
        "Keep reading lines until `quit` or the end of input.",
    ),
}


class Trial(Enum):
    """What a step of the check adds to the difficulties that the bot has already passed."""

    NOTHING_NEW = auto()
    EMPTY_LISTS = auto()
    UNKNOWN_FIELDS = auto()
    BATCHES = auto()


def diagnose(fault: Fault, trial: Trial, sent: list[str], stderr: str) -> tuple[str, str]:
    """The cause and the fix."""
    if isinstance(fault.reason, Crash) and (missing := _MISSING.search(stderr)):
        return (
            f"The bot imports the module `{missing[1]}`, which its interpreter does not have.",
            "Install it for that interpreter, or put it in the bot's folder. For the kit, start"
            " the bot with {python}, which is the arena's own Python.",
        )
    if fault.reason is Crash.EXITED and len(sent) == 1 and not fault.reply:
        return _NEVER_GREETS
    reply, has_empty_list = fault.reply or "", "= " in sent[-1]
    if reply and any(line in reply or (len(reply) > 99 and reply in line) for line in sent):
        return _ECHO
    verb = (reply.lower().split() or [""])[0]
    if reply and isinstance(fault.reason, Malformed) and verb not in ("ready", "discard", "play"):
        return _STRAY
    if trial is Trial.UNKNOWN_FIELDS:
        return _BY_POSITION
    if fault.reason in _BY_REASON and not (fault.reason is Malformed.NO_CARD and has_empty_list):
        return _BY_REASON[fault.reason]
    if trial is Trial.EMPTY_LISTS and has_empty_list:
        return _EMPTY_LIST
    if trial is Trial.BATCHES:
        return _BATCH
    return _BY_KIND[type(fault.reason)]
