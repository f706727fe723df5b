"""Let a kit bot answer the driver directly, with no pipe between them."""

from collections.abc import Sequence

from bots.kit import Bot, Discard, Play, Request, Result
from bots.kit.bot import answer_all, overrides
from referee.cribbage.cards import Card
from referee.formats.replies import Ready, Replies
from referee.match.driver import Batch, Driver
from referee.match.player import PlayerState


def player_state(bot: Bot) -> PlayerState:
    return PlayerState(Ready(results=overrides(bot, "result")))


def as_requests(lines: list[str], target: int) -> list[Request]:
    return [Play(line, target) if line[0] == "p" else Discard(line, target) for line in lines]


def ask(bot: Bot, driver: Driver, batch: Batch, target: int) -> None:
    """Have the bot answer a batch. A move that would forfeit the game raises `ValueError`."""
    for line in batch.results.splitlines():
        bot.result(Result(line, target))
    if not batch.games:
        return
    requests = as_requests(batch.requests.splitlines(), target)
    moves = answer_all(bot, requests)
    replies = Replies(list(map(_reply, requests, moves)))
    if not driver.take_replies(batch, replies) or driver.faults:
        fault = replies.fault or next(iter(driver.faults.values()))
        index = _culprit(driver, batch, replies)
        raise ValueError(
            f"bot {batch.bot_seat[0]} answered {moves[index]!r} to {requests[index]}: {fault}"
        )


def _culprit(driver: Driver, batch: Batch, replies: Replies) -> int:
    """Return the place in the batch of the reply that failed."""
    if replies.fault:
        return replies.lines.index(replies.fault.reply or "")
    return batch.games.index(next(iter(driver.faults)))


def _reply(request: Request, move: Card | Sequence[Card]) -> str:
    try:
        cards = move if isinstance(move, str) else " ".join(move)
    except TypeError:
        cards = ""
    return f"{'play' if isinstance(request, Play) else 'discard'} {cards}"
