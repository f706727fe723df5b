"""Play games in this process, with no pipes, clocks or logs: for training and for tests."""

import secrets
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count, islice

from bots._bot import Bot, answer_all, overrides
from bots._house import house_bot
from bots._requests import Result, parse_request
from referee._cards import parse_cards
from referee._deck import match_key
from referee._rounds import round_size, tables
from referee._rules import IllegalMove, Rules
from referee._table import Table

__all__ = ["Outcome", "play_games"]


@dataclass(frozen=True)
class Outcome:
    """One game. Both fields follow the order in which the bots were given, not the seats."""

    winner: int
    scores: tuple[int, ...]


def play_games(
    bots: Sequence[Bot | str],
    games: int = 2,
    *,
    seed: int | str | None = None,
    players: int | None = None,
    target: int = 121,
) -> list[Outcome]:
    """Play mirrored rounds between two or three bots, each an object or a house bot's name.

    `games` is rounded up to whole rounds. With `players=4` each bot partners itself. An illegal
    move raises `ValueError`, and a bot's own exception passes through.
    """
    rules = Rules(players or len(bots), target)
    if len(bots) != rules.sides:
        raise ValueError(f"{rules.players} players take {rules.sides} bots, not {len(bots)}")
    named = {str(n): house_bot(bot) if isinstance(bot, str) else bot for n, bot in enumerate(bots)}
    key = match_key(secrets.token_hex(16) if seed is None else str(seed), list(named))
    size = round_size(rules.players)
    schedule = islice(tables(rules, list(named), key, count(1)), -(-games // size) * size)
    at_once = min(bot.tables for bot in named.values())
    outcomes: list[Outcome] = []
    while group := list(islice(schedule, at_once)):
        outcomes += _play(named, group)
    return outcomes


def _play(bots: dict[str, Bot], group: list[Table]) -> Iterator[Outcome]:
    listening = any(overrides(bot, "result") for bot in bots.values())
    target = group[0].game.rules.target
    going = group
    while going := [table for table in going if table.game.winner is None]:
        name = going[0].seats[going[0].game.turn]
        waiting = [table for table in going if table.seats[table.game.turn] == name]
        requests = [parse_request(table.request(), target) for table in waiting]
        moves = answer_all(bots[name], requests)
        for table, request, move in zip(waiting, requests, moves, strict=True):
            try:
                cards = parse_cards(move if isinstance(move, str) else " ".join(move))
                if table.game.legal and len(cards) != 1:
                    raise IllegalMove("a play is one card")
                table.move(cards)
            except (IllegalMove, ValueError, TypeError) as error:
                raise ValueError(f"bot {name} answered {move!r} to {request}: {error}") from None
            for seat, line in table.results() if listening else ():
                bots[table.seats[seat]].result(Result(line, target))
    for table in group:
        scores = tuple(table.game.scores[table.seats.index(name)] for name in bots)
        yield Outcome(scores.index(target), scores)
