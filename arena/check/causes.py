"""The causes that a fault shows by itself, with no experiment."""

from collections.abc import Sequence

from msgspec.structs import replace

from referee.cribbage.deal import Illegal
from referee.formats.faults import Crash, Fault, Malformed, Reason, Timeout
from referee.formats.problems import Blame, Problem

_ECHO = Problem(
    "The bot echoes its input to standard output.",
    "Write only replies there. Log what you read to standard error.",
)
_STRAY = Problem(
    "The bot prints something that is no reply, such as debugging, on standard output.",
    "Send it to standard error, or start the line with `#` to make it a comment.",
)
_PAUSED = Problem(
    "The bot asks to pause, for the reason that it gives.",
    "Mend what it names, and try again. In a league, a pause is a fault.",
)
_BY_REASON: dict[Reason, Problem] = {
    Malformed.NO_TOKEN: Problem(
        "The bot asks for tables, and omits `game=` from its reply.",
        "End each reply with the request's `game=` field, or greet with plain `ready`.",
    ),
    Illegal.WRONG_NUMBER: Problem(
        "The bot throws too few cards or too many.",
        "Throw as many as the `throw` field says: 2 with two players, and otherwise 1.",
    ),
    Malformed.NO_CARD: Problem(
        "The bot names too few cards.", "Throw as many as the `throw` field says, and play one."
    ),
    Illegal.IN_THE_CRIB: Problem(
        "The bot plays a card that it threw to the crib.",
        "Choose from the request's `legal` field, not from the cards that were dealt.",
    ),
    Illegal.PAST_31: Problem(
        "The bot passes 31: its card does not fit the count.",
        "Choose from the `legal` field, not from `hand`.",
    ),
    Timeout.NO_NEWLINE: Problem(
        "The bot wrote part of a line, and no newline, in the time that it had.",
        "End each reply with one, and then flush.",
    ),
}
_BY_KIND = {
    Illegal: Problem(
        "The bot chooses a card that it may not.",
        "Throw different cards of `hand`, and play one of `legal`.",
    ),
    Malformed: Problem(
        "The bot does not write one well-formed reply for each request.",
        "Write `ready`, `discard 2C KH` or `play 9D`, once, on a line of its own.",
    ),
    Timeout: Problem(
        "The bot gave no reply in the time that it had.",
        "Start it and paste the lines that bring this about, to see whether it is slow or stuck.",
    ),
    Crash: Problem(
        "The bot stopped, and named no file and line.",
        "Start it and paste the lines that bring this about, under a debugger if need be.",
    ),
}


def plain_finding(fault: Fault, sent: list[str]) -> Problem:
    """Return what a fault shows with no experiment, after these lines were `sent`."""
    reply = fault.reply or ""
    if fault.reason is Malformed.PAUSE:
        return _PAUSED
    if reply and any(line in reply or (len(reply) > 99 and reply in line) for line in sent):
        return _ECHO
    verb = (reply.lower().split() or [""])[0]
    if reply and isinstance(fault.reason, Malformed) and verb not in ("ready", "discard", "play"):
        return _STRAY
    return _BY_REASON.get(fault.reason) or _BY_KIND[type(fault.reason)]


def with_missing_parts(problem: Problem, parts: Sequence[Problem]) -> Problem:
    """Return the problem of a bot that lacks these parts, which come first."""
    if not parts or problem.blame is not Blame.ENTRY:
        return problem
    own_fix = [problem.fix] if "syntax" in problem.cause.lower() else []
    cause = " ".join([*(part.cause for part in parts), problem.cause])
    return replace(problem, cause=cause, fix=" ".join([*(part.fix for part in parts), *own_fix]))
