"""Carry the organiser's orders to a league that another command is running.

An order is a file in the league's `orders/` folder, and the league puts its answer beside it.
"""

import secrets
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from pathlib import Path
from typing import TypeAlias

import msgspec
from msgspec import Struct

from arena.errors import ArenaError, BadInput, describe
from arena.store.durable import write_atomically

_TAKEN_SECONDS = 30
_ANSWER_SECONDS = 600


class Admit(Struct, tag=True):
    name: str  # perhaps followed by @COMMIT


class Withdraw(Struct, tag=True):
    name: str


class Rename(Struct, tag=True):
    old: str
    new: str


class Retry(Struct, tag=True):
    pass


Order: TypeAlias = Admit | Withdraw | Rename | Retry


class _Answer(Struct):
    words: str
    status: int = 0


def send_order(league: Path, order: Order) -> str:
    """Have the running league carry out an order. Return its answer, or raise its error."""
    file = league / "orders" / f"{secrets.token_hex(8)}.order"
    file.parent.mkdir(0o700, exist_ok=True)
    write_atomically(file, msgspec.json.encode(order))
    answer_file = file.with_suffix(".answer")
    began = time.monotonic()
    try:
        while not answer_file.exists():
            if time.monotonic() - began > (_TAKEN_SECONDS if file.exists() else _ANSWER_SECONDS):
                raise ArenaError(f"the arena that is using {league} does not answer. Stop it first")
            time.sleep(0.05)
        answer = msgspec.json.decode(answer_file.read_bytes(), type=_Answer)
    finally:
        file.unlink(missing_ok=True)
        answer_file.unlink(missing_ok=True)
    if answer.status:
        raise (BadInput if answer.status == BadInput.status else ArenaError)(answer.words)
    return answer.words


async def answer_orders(league: Path, carry_out: Callable[[Order], Awaitable[str]]) -> None:
    """Carry out each order that is waiting."""
    for file in sorted(league.glob("orders/*.order")):
        with suppress(FileNotFoundError, msgspec.DecodeError):
            text = file.read_bytes()
            file.unlink()
            try:
                answer = _Answer(await carry_out(msgspec.json.decode(text, type=Order)))
            except ArenaError as error:
                answer = _Answer(describe(error), error.status)
            except OSError as error:
                answer = _Answer(describe(error), ArenaError.status)
            write_atomically(file.with_suffix(".answer"), msgspec.json.encode(answer))
