"""This module puts positions to a bot that is not playing their games."""

from collections.abc import Sequence

from referee.cribbage import Move, in_order
from referee.formats import Fault, as_text, parse_reply
from referee.processes import BotProcess


async def ask(process: BotProcess, lines: Sequence[str], seconds: float) -> list[Move | Fault]:
    """Send some lines together, and return the move or the fault for each request among them.

    A move need not be legal. After a fault of the process, each request left has that fault.
    """
    requests = [line for line in lines if not line.startswith("result ")]
    replies = await process.exchange(as_text(lines), len(requests), seconds)
    answers = list(map(_move_in, replies.lines, requests))
    if replies.fault:
        answers += [replies.fault] * (len(requests) - len(answers))
    return answers


def _move_in(reply: str, request: str) -> Move | Fault:
    verb, *fields = request.split()
    token = next(field for field in fields if field.startswith("game=")).removeprefix("game=")
    try:
        return in_order(parse_reply(reply, verb, token, needs_token=False))
    except Fault as fault:
        return fault
