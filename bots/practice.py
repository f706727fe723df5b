"""Play games in this process, with no pipes, clocks or logs: for training and for tests."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil

from bots.house import house_bot
from bots.inprocess import ask, player_state
from bots.kit import Bot
from referee.cribbage.deck import match_key
from referee.cribbage.rules import Rules
from referee.fast import new_engine
from referee.match.driver import Driver
from referee.match.rounds import MatchSpec, round_size

__all__ = ["Outcome", "play_games"]


@dataclass(frozen=True)
class Outcome:
    """One game. Its fields follow the order in which the bots were given, not the seats."""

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
    spec = MatchSpec(rules, list(named), key)
    numbers = spec.games_of(range(1, 1 + ceil(games / round_size(rules.players))))
    player_at = {bot_seat: player_state(named[bot_seat[0]]) for bot_seat in spec.bot_seats}
    at_once = min(bot.tables for bot in named.values())
    outcomes = []
    for start in range(0, len(numbers), at_once):
        driver = Driver(new_engine(spec, numbers[start : start + at_once]), player_at)
        for batch in driver.batches():
            ask(named[batch.bot_seat[0]], driver, batch, target)
        for record in driver.records:
            scores = tuple(record.scores[record.seats.index(name)] for name in named)
            outcomes.append(Outcome(scores.index(target), scores))
    return outcomes
