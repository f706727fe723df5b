"""A problem that keeps a bot from playing, and the causes that a fault shows by itself."""

from dataclasses import dataclass, field

from referee.cribbage import Illegal
from referee.formats import Crash, Fault, Malformed, Reason, Timeout
from referee.processes import CannotStart, Finding


@dataclass
class Problem(Exception):
    """Only the first line of `seen`, the `cause` and the `fix` are free of the bot's source."""

    seen: str
    cause: str
    fix: str
    reply: str | None = None
    stderr: str = ""
    lines: list[str] = field(default_factory=list)  # that bring it about
    ours: bool = False  # whether it is this machine's, and not the bot's


def problem_of(error: CannotStart, building: bool) -> Problem:
    if error.finding:
        finding = error.finding
    elif building and error.seen.startswith("its build"):
        cause = "Its build failed, with output that names no file and line."
        finding = Finding(cause, "Run that command in the bot's folder to see it again.")
    else:
        cause = f"The bot cannot be {'built' if building else 'started'}: {error}."
        finding = Finding(cause, "Mend that, or the command that names it.")
    return Problem(error.seen, finding.cause, finding.fix, ours=error.ours)


_ECHO = Finding(
    "The bot echoes its input to standard output.",
    "Write only replies there. Log what you read to standard error.",
)
_STRAY = Finding(
    "The bot prints something that is no reply, such as debugging, on standard output.",
    "Send it to standard error, or start the line with `#` to make it a comment.",
)
_BY_REASON: dict[Reason, Finding] = {
    Malformed.NO_TOKEN: Finding(
        "The bot asks for tables, and omits `game=` from its reply.",
        "End each reply with the request's `game=` field, or greet with plain `ready`.",
    ),
    Illegal.WRONG_NUMBER: Finding(
        "The bot throws too few cards or too many.",
        "Throw as many as the `throw` field says: 2 with two players, and otherwise 1.",
    ),
    Malformed.NO_CARD: Finding(
        "The bot names too few cards.", "Throw as many as the `throw` field says, and play one."
    ),
    Illegal.IN_THE_CRIB: Finding(
        "The bot plays a card that it threw to the crib.",
        "Choose from the request's `legal` field, not from the cards that were dealt.",
    ),
    Illegal.PAST_31: Finding(
        "The bot passes 31: its card does not fit the count.",
        "Choose from the `legal` field, not from `hand`.",
    ),
    Timeout.NO_NEWLINE: Finding(
        "The bot wrote part of a line, and no newline, in the time that it had.",
        "End each reply with one, and then flush.",
    ),
    Crash.OVER_MEMORY: Finding(
        "The bot uses more memory than it may.", "Use less, or have `memory` raised."
    ),
}
_BY_KIND = {
    Illegal: Finding(
        "The bot chooses a card that it may not.",
        "Throw different cards of `hand`, and play one of `legal`.",
    ),
    Malformed: Finding(
        "The bot does not write one well-formed reply for each request.",
        "Write `ready`, `discard 2C KH` or `play 9D`, once, on a line of its own.",
    ),
    Timeout: Finding(
        "The bot gave no reply in the time that it had.",
        "Start it and paste the lines that bring this about, to see whether it is slow or stuck.",
    ),
    Crash: Finding(
        "The bot stopped, and named no file and line.",
        "Start it and paste the lines that bring this about, under a debugger if need be.",
    ),
}


def plain_finding(fault: Fault, sent: list[str]) -> Finding:
    """What a fault shows with no experiment, after these lines were `sent`."""
    reply = fault.reply or ""
    if reply and any(line in reply or (len(reply) > 99 and reply in line) for line in sent):
        return _ECHO
    verb = (reply.lower().split() or [""])[0]
    if reply and isinstance(fault.reason, Malformed) and verb not in ("ready", "discard", "play"):
        return _STRAY
    return _BY_REASON.get(fault.reason) or _BY_KIND[type(fault.reason)]
