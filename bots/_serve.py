"""Speak the protocol for a `Bot`."""

import os
import sys
import time
from collections.abc import Iterable, Sequence
from typing import TextIO

from bots._bot import Bot, answer_all, overrides
from bots._requests import Discard, Play, Request, Result, read_fields
from referee._cards import Card

_HOLD = 0.005  # seconds that replies may wait to be sent together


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


def _greeting(bot: Bot, players: int) -> str:
    if players not in bot.players:
        return f"refuse it plays with {' or '.join(map(str, bot.players))} players only\n"
    return f"ready tables={bot.tables}{' results=yes' if overrides(bot, 'result') else ''}\n"


def _reply(request: Request, move: Card | Sequence[Card]) -> str:
    verb = "play" if type(request) is Play else "discard"
    if move is None:
        raise TypeError(f"`{verb}` returned None: is a `return` missing?")
    cards = move if isinstance(move, str) else " ".join(move)
    reply = f"{verb} {cards} game={request.fields.get('game')}\n"
    if hasattr(request, "comment"):
        return f"# {' '.join(str(request.comment).split())[:1000]}\n{reply}"
    return reply


def serve(bot: Bot, lines: Iterable[str], replies: TextIO) -> None:
    together = overrides(bot, "batch")
    target, flushed = 121, 0.0
    batch: list[Request] = []
    for line in lines:
        line = line.strip()
        if not line:
            continue
        verb, fields = read_fields(line)
        if verb == "play" or verb == "discard":
            request = Play(fields, target) if verb == "play" else Discard(fields, target)
            last = fields.get("more", "0") == "0"
            if together:
                batch.append(request)
                if not last:
                    continue
                replies.writelines(map(_reply, batch, answer_all(bot, batch)))
                batch = []
            else:
                move = bot.play(request) if isinstance(request, Play) else bot.discard(request)
                replies.write(_reply(request, move))
            # Each reply has its own clock, so a slow bot must not sit on its first replies.
            if last or time.monotonic() - flushed > _HOLD:
                replies.flush()
                flushed = time.monotonic()
        elif verb == "result":
            bot.result(Result(fields, target))
        elif verb == "hello":
            target = int(fields.get("target", target))
            replies.write(_greeting(bot, int(fields.get("players", 2))))
            replies.flush()
        elif verb == "quit":
            break
    replies.flush()
