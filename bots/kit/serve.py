# cython: boundscheck=True, wraparound=True
"""Speak the protocol for a `Bot`."""

import os
import sys
from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from time import monotonic
from types import TracebackType
from typing import TextIO

from bots.kit.bot import Bot, Pause, answer_all, overrides
from bots.kit.fields import optional_field
from bots.kit.requests import Discard, Hello, Play, Request, Result, view_reader
from referee.cribbage.cards import Card

# Seconds that replies may wait to be sent together. Each has its own clock, so a slow bot must not
# sit on the first ones of a batch.
_HOLD = 0.02
_SHORT_CLOCK = 1000  # milliseconds, under which nothing is left to load during a move
_COMMENT_LINE = 100_000  # characters


def run(bot: Bot | type[Bot]) -> None:
    """Play on standard input and output until `quit`. Meanwhile `print` goes to standard error."""
    replies = os.fdopen(os.dup(1), "w", encoding="utf-8", errors="replace")
    os.dup2(2, 1)
    sys.stdout.flush()  # whatever was printed before now goes to standard error too
    sys.stdout = sys.stderr
    requests = sys.stdin
    if requests.seekable():  # they come from a file, so a debugger may have the keyboard
        with suppress(OSError):
            sys.stdin = open("CON" if os.name == "nt" else "/dev/tty")  # noqa: SIM115
    try:
        serve(bot() if isinstance(bot, type) else bot, requests, replies)
    except (KeyboardInterrupt, BrokenPipeError):
        os._exit(1)
    except Exception as error:
        _name_the_request(error.__traceback__)
        raise


def _name_the_request(trace: TracebackType | None) -> None:
    """Print the request that a failed call was given, since a batch does not show which it was."""
    requests = []
    while trace:
        if trace.tb_frame.f_globals is not globals():
            values = trace.tb_frame.f_locals.values()
            requests += [value for value in values if isinstance(value, Play | Discard)]
        trace = trace.tb_next
    if requests:
        print(f"The request was: {requests[-1].line}", file=sys.stderr)


def _greeting(bot: Bot, players: int) -> str:
    if players not in bot.players:
        return f"refuse it plays with {' or '.join(map(str, bot.players))} players only\n"
    results = " results=yes" if overrides(bot, "result") else ""
    stateless = " stateless=yes" if bot.stateless else ""
    return f"ready tables={bot.tables}{results}{stateless}\n"


def _number_fields(numbers: Mapping[str, float]) -> str:
    return "".join(f" {name}={number}" for name, number in numbers.items())


def _comment_lines(comment: str) -> str:
    pieces = (
        line[start : start + _COMMENT_LINE]
        for line in comment.rstrip().splitlines()
        for start in range(0, len(line) or 1, _COMMENT_LINE)
    )
    return "".join(f"# {piece}\n" for piece in pieces)


def reply_line(request: Request, move: Card | Sequence[Card]) -> str:
    verb = "play" if type(request) is Play else "discard"
    if move is None:
        raise TypeError(f"`{verb}` returned None: is a `return` missing?")
    cards = move if isinstance(move, str) else " ".join(move)
    if request.numbers:
        cards += _number_fields(request.numbers)
    reply = f"{verb} {cards} game={optional_field(request.line, ' game=')}\n"
    return _comment_lines(str(request.comment)) + reply if request.comment else reply


def _pause_line(pause: Pause) -> str:
    return f"pause {' '.join(str(pause).split())[:900]}\n"


def _answer(bot: Bot, request: Request) -> str:
    try:
        move = bot.play(request) if isinstance(request, Play) else bot.discard(request)
    except Pause as pause:
        return _pause_line(pause)
    return reply_line(request, move)


def _answer_together(bot: Bot, requests: Sequence[Request]) -> list[str]:
    try:
        return list(map(reply_line, requests, answer_all(bot, requests)))
    except Pause as pause:
        return [_pause_line(pause)] * len(requests)


def _answer_on_threads(bot: Bot, requests: Sequence[Request]) -> Iterator[str]:
    """Yield each reply as soon as its turn comes, which for a stateless bot is at once.

    No more are begun than a stop may cost. A pause waits for the calls in flight, so that their
    answers reach the referee before it.
    """
    from concurrent import futures  # which few bots need

    waiting = deque(requests)
    pauses: list[str] = []
    with futures.ThreadPoolExecutor(bot.threads) as threads:
        first = (waiting.popleft() for _ in range(min(bot.threads, len(waiting))))
        calls = [threads.submit(_answer, bot, request) for request in first]
        while calls:
            call = next(futures.as_completed(calls)) if bot.stateless else calls[0]
            calls.remove(call)
            reply = call.result()
            if reply.startswith("pause ") or (pauses and not bot.stateless):
                pauses.append(reply)
                continue
            if waiting and not pauses:
                calls.append(threads.submit(_answer, bot, waiting.popleft()))
            yield reply
    if pauses:
        yield "".join(pauses) + pauses[0] * len(waiting)


def serve(bot: Bot, lines: Iterable[str], output: TextIO) -> None:
    """Answer the referee's lines until `quit`."""
    together = overrides(bot, "batch")
    reads_whole_batches = together or bot.threads > 1
    hello: Hello | None = None
    target = 121
    due = 0.0  # when the replies that are held must be sent
    pause = ""  # the reply to the rest of a batch, once the bot has paused
    batch: list[Request] = []
    replies: list[str] = []
    for whole_line in lines:
        line = str(whole_line.strip())
        verb = "play" if line.startswith("play ") else line.partition(" ")[0]
        if verb == "play" or verb == "discard":
            request = Play(line, target, hello) if verb == "play" else Discard(line, target, hello)
            is_last = optional_field(line, " more=") in ("0", "")
            if reads_whole_batches:
                batch.append(request)
                if not is_last:
                    continue
                if together:
                    replies += _answer_together(bot, batch)
                else:
                    for reply in _answer_on_threads(bot, batch):
                        print(reply, end="", file=output, flush=True)
                batch = []
            else:
                due = due or monotonic() + _HOLD
                answer = pause or _answer(bot, request)
                replies.append(answer)
                pause = answer if not is_last and answer.startswith("pause ") else ""
                if not is_last and monotonic() < due:
                    continue
        elif verb == "result":
            bot.result(Result(line, target, hello))
        elif verb == "hello":
            hello = Hello(line)
            target = hello.target
            if hello.move_ms < _SHORT_CLOCK:
                view_reader()
            bot._before_ready(hello)
            replies.append(_greeting(bot, hello.players))
        elif verb == "quit":
            break
        if replies:
            output.write("".join(replies))
            output.flush()
            replies.clear()
        due = 0.0
    output.write("".join(replies))
    output.flush()
