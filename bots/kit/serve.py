"""Speak the protocol for a `Bot`."""

import os
import sys
from collections.abc import Iterable, Sequence
from time import monotonic
from types import TracebackType
from typing import TextIO

from bots.kit.bot import Bot, answer_all, overrides
from bots.kit.hello import Hello
from bots.kit.requests import Discard, Play, Request, Result
from bots.kit.twins import optional_field
from referee.cribbage import Card

# Seconds that replies may wait to be sent together. Each has its own clock, so a slow bot must not
# sit on the first ones of a batch.
_HOLD = 0.02


def run(bot: Bot | type[Bot]) -> None:
    """Play on standard input and output until `quit`. Meanwhile `print` goes to standard error."""
    replies = os.fdopen(os.dup(1), "w", encoding="utf-8", errors="replace")
    os.dup2(2, 1)
    sys.stdout.flush()  # whatever was printed before now goes to standard error too
    sys.stdout = sys.stderr
    try:
        serve(bot() if isinstance(bot, type) else bot, sys.stdin, replies)
    except (KeyboardInterrupt, BrokenPipeError):
        os._exit(1)
    except Exception as error:
        _name_the_request(error.__traceback__)
        raise


def _name_the_request(trace: TracebackType | None) -> None:
    """Print the request that a failed call was given, since a batch leaves it in doubt."""
    requests = []
    while trace:
        values = (
            trace.tb_frame.f_locals.values() if trace.tb_frame.f_globals is not globals() else ()
        )
        requests += [value for value in values if isinstance(value, Play | Discard)]
        trace = trace.tb_next
    if requests:
        print(f"The request was: {requests[-1].line}", file=sys.stderr)


def _greeting(bot: Bot, players: int) -> str:
    if players not in bot.players:
        return f"refuse it plays with {' or '.join(map(str, bot.players))} players only\n"
    return f"ready tables={bot.tables}{' results=yes' if overrides(bot, 'result') else ''}\n"


def reply_line(request: Request, move: Card | Sequence[Card]) -> str:
    verb = "play" if type(request) is Play else "discard"
    if move is None:
        raise TypeError(f"`{verb}` returned None: is a `return` missing?")
    cards = move if isinstance(move, str) else " ".join(move)
    reply = f"{verb} {cards} game={optional_field(request.line, ' game=')}\n"
    if request.comment:
        return f"# {' '.join(str(request.comment).split())[:1000]}\n{reply}"
    return reply


def serve(bot: Bot, lines: Iterable[str], output: TextIO) -> None:
    together = overrides(bot, "batch")
    hello, target, due = None, 121, 0.0
    batch: list[Request] = []
    replies: list[str] = []
    for line in map(str.strip, lines):
        verb = "play" if line[:5] == "play " else line.partition(" ")[0]
        if verb == "play" or verb == "discard":
            last = optional_field(line, " more=") in ("0", "")
            due = due or monotonic() + _HOLD
            if together:
                batch.append((Play if verb == "play" else Discard)(line, target, hello))
                if not last:
                    continue
                replies += map(reply_line, batch, answer_all(bot, batch))
                batch = []
            elif verb == "play":
                replies.append(reply_line(play := Play(line, target, hello), bot.play(play)))
            else:
                replies.append(
                    reply_line(discard := Discard(line, target, hello), bot.discard(discard))
                )
            if not last and monotonic() < due:
                continue
        elif verb == "result":
            bot.result(Result(line, target, hello))
        elif verb == "hello":
            hello = Hello(line)
            target = hello.target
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
