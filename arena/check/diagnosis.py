"""Work out the cause of a bot's fault.

What the bot itself said comes first. A cause that is inferred is called likely, and is given only
after an experiment. Otherwise the problem says what was seen, and how to bring it about again.
"""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from msgspec.structs import replace

from arena.check.causes import plain_finding
from arena.check.experiments import Experimenter, alone
from referee.formats.faults import Crash, Fault, Malformed, Timeout
from referee.formats.problems import Problem, ProblemKind
from referee.formats.text import excerpt
from referee.formats.tracebacks import ErrorReport
from referee.processes.diagnosis import problem_of_error
from referee.processes.limits import problem_of_limit
from referee.processes.process import BotProcess
from referee.processes.programs import CannotStart
from referee.processes.sandbox import sandbox_fault

_NO_FLUSH = Problem(
    "The bot likely does not flush its output: it answers once its input ends, and not before.",
    "Flush after every reply: print(..., flush=True) in Python, fflush(stdout) in C.",
)
_READS_AHEAD = Problem(
    "The bot likely waits for a whole buffer of input, as mawk does: it greets only when much more"
    " follows `hello`.",
    "Read one line at a time. For awk, run `mawk -W interactive`, or use gawk.",
)
_SLOW_START = Problem(
    "The bot did not greet within `start_time`.",
    "Make it start sooner, or have `start_time` raised. Start it and paste `hello` to time it.",
)
_EXITS_EARLY = Problem(
    "The bot exits by itself, with no error, while there are lines to answer.",
    "Keep reading lines until `quit` or the end of input.",
)
_BY_POSITION = Problem(
    "It likely reads fields by position, or rejects those that it does not know: it answers the"
    " same requests when they have only the usual fields, in the usual order.",
    "Split each field at its `=`, look fields up by name, and ignore the others.",
)
_BATCH = Problem(
    "It likely does not answer a batch with one reply a request, in order: it fails on this batch"
    " again, and answers the same requests one at a time.",
    "Read every line, keep nothing between games, and flush by `more=0`; or send plain `ready`.",
)
_EMPTY_LIST = Problem(
    "It likely fails on an empty list, as when `pile=` is split into one empty card: it has"
    " answered other plays, and fails on each of three leads.",
    "Treat an empty value as a list with nothing in it.",
)
_LEADS = [
    f"play game={game:016x} deal=1 seat=0 dealer=1 scores=0,0 hand={hand} thrown=2C,QS starter=8D"
    f" count=0 pile= history= legal={hand} random={game} more=0"
    for game, hand in ((123456789, "3C,5H,9S,JD"), (987654321, "AD,4S,6C,KH"))
]
_NOT_ABOUT_DATA = "NameError", "UnboundLocalError", "ReferenceError", "AttributeError"
_FATAL_SIGNALS = {sign for number in (4, 6, 7, 8, 11) for sign in (-number, 128 + number)}


@dataclass
class Incident:
    """A fault in trial games, with what led up to it."""

    fault: Fault
    process: BotProcess
    sent: list[str]  # every line since `hello`
    batch: list[str]  # the last of those, which were sent together
    answered: int = 0  # of the batch
    usual: list[str] = field(default_factory=list)  # the batch as it was, if it was disguised


def _problem(
    fault: Fault, process: BotProcess, finding: Problem, lines: list[str], notes: Sequence[str] = ()
) -> Problem:
    error = process.error()
    said = [f"{error.kind}: {excerpt(error.message, 300)}"] if error and error.message else []
    seen = "\n".join([f"{fault.kind}: {fault.detail}", *said, *notes])
    return replace(
        finding,
        seen=seen,
        kind=ProblemKind.LIMIT if problem_of_limit(fault) else ProblemKind(fault.kind),
        reply=fault.reply,
        stderr=process.stderr(30),
        lines=lines,
    )


def _evidence(fault: Fault, process: BotProcess) -> Problem | None:
    if fault.reason is not Crash.EXITED:
        return problem_of_limit(fault)
    return process.explain() or (
        _EXITS_EARLY if process.status() == 0 and not process.stderr() else None
    )


async def _why_silent(
    experimenter: Experimenter, process: BotProcess, lines: list[str]
) -> Problem | None:
    """Test whether replies that did not come in time are waiting for more input, or for its end."""
    process.end_input()
    if not (await process.exchange("", 1, 3)).lines:
        return None
    took = await experimenter.seconds_with_input_ended(lines)
    if took is None or await experimenter.answers_with_input_open(lines, wait := 1.5 + 3 * took):
        return None
    flooded = not lines and await experimenter.answers_with_input_open([], wait, padding=1 << 16)
    return _READS_AHEAD if flooded else _NO_FLUSH


async def diagnose_greeting(
    experimenter: Experimenter, process: BotProcess, fault: Fault
) -> Problem:
    finding = _evidence(fault, process) or plain_finding(fault, [experimenter.greeting])
    problem = _problem(fault, process, finding, [experimenter.greeting])
    if fault.reason is Timeout.SILENT:
        finding = await _why_silent(experimenter, process, []) or _SLOW_START
        problem = replace(problem, cause=finding.cause, fix=finding.fix)
    if experimenter.settings.sandbox_for(experimenter.bot) and problem.stderr.startswith(
        "bwrap: "
    ):  # any bot may
        return sandbox_fault() or problem
    return problem


async def _shortest(experimenter: Experimenter, incident: Incident) -> tuple[list[str], bool]:
    """Return lines that end with the faulty request, and whether they fail on a fresh copy."""
    error = incident.process.error()
    earlier = incident.sent[: -len(incident.batch)]
    for lines in (incident.batch, incident.sent) if earlier else (incident.batch,):
        if (failure := await experimenter.one_by_one(lines)) and str(failure.error) == str(error):
            request = lines[failure.at]
            game = re.search(r" game=\w+", request)
            own_game = [line for line in lines[: failure.at + 1] if game and game[0] in line]
            for fewer in ([request], own_game):
                if len(lines) > 1 and await experimenter.one_by_one(fewer):
                    return list(map(alone, fewer)), True
            return list(map(alone, lines[: failure.at + 1])), True
    return incident.batch, False


async def _inferred(
    experimenter: Experimenter, incident: Incident, lines: list[str], recurs: bool
) -> Problem | None:
    error = incident.process.error()
    batch = incident.batch
    if error and error.kind in _NOT_ABOUT_DATA:
        return None
    if incident.usual and recurs and not await experimenter.one_by_one(incident.usual):
        return _BY_POSITION
    if len(batch) > 1 and not recurs and await experimenter.first_failure([batch]):
        return _BATCH
    if recurs and " pile= " in lines[-1] and experimenter.settings.rules.players == 2:
        played = any(line.startswith("play") for line in incident.sent[: -len(batch)])
        if played and all([await experimenter.one_by_one([lead]) for lead in _LEADS]):
            return _EMPTY_LIST
    return None


def _lines_to_paste(
    incident: Incident, lines: list[str], recurs: bool
) -> tuple[list[str], list[str]]:
    """Return the lines to paste, and notes on how far they can be trusted."""
    if recurs and len(lines) > 40:
        note = f"It fails on the last line below only after the {len(lines) - 1:,} before it."
        return lines[-1:], [note]
    if recurs:
        return lines, []
    told = re.findall(r"(?m)^The request was: (.*)", incident.process.stderr(1000))
    known = told or incident.batch[incident.answered :]
    if len(known) == 1 or not isinstance(incident.fault.reason, Crash | Timeout):
        return [alone(known[0])], ["It failed on the last line below, but did not do so again."]
    return incident.batch, ["It failed on one of the requests below, which were sent together."]


async def diagnose(experimenter: Experimenter, incident: Incident) -> Problem:
    fault = incident.fault
    process = incident.process
    evidence = _evidence(fault, process)
    finding = evidence or plain_finding(fault, [experimenter.greeting, *incident.batch])
    lines = incident.batch
    recurs = False
    if problem_of_limit(fault):  # to bring that about again would only strain the machine
        return _problem(fault, process, finding, [])
    if fault.reason is Malformed.PAUSE:  # it has given its own cause
        return _problem(fault, process, finding, [])
    inferred: Problem | None = None
    traced: ErrorReport | None = None
    with suppress(CannotStart, TimeoutError):  # an experiment that cannot be run shows nothing
        if fault.reason is Timeout.SILENT and len(lines) == 1:
            inferred = await _why_silent(experimenter, process, lines)
        if inferred:
            recurs = True
        else:
            lines, recurs = await _shortest(experimenter, incident)
            inferred = await _inferred(experimenter, incident, lines, recurs)
        if process.status() in _FATAL_SIGNALS and not evidence:
            traced = await experimenter.sanitized_error(lines if recurs else incident.sent)
    lines, notes = (lines, []) if inferred is _BATCH else _lines_to_paste(incident, lines, recurs)
    if traced:
        evidence = finding = problem_of_error(traced)
        said = f"{traced.kind} {excerpt(traced.message, 300)}".strip()
        notes.append(f"Built again with the compiler's sanitizers, it reported: {said}")
    if inferred:
        cause = f"{evidence.cause} {inferred.cause}" if evidence else inferred.cause
        finding = Problem(cause, inferred.fix)
    return _problem(fault, process, finding, [experimenter.greeting, *lines], notes)
