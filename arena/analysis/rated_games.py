"""This module finds the games in which bots met champion, and works out each one's costs."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from hashlib import blake2b
from typing import NamedTuple

import msgspec

from arena.analysis.cost_cache import CostCache
from arena.analysis.rollout_costs import GameCosts, costs_of_game
from arena.config import YARDSTICK
from arena.errors import BadInput
from arena.parallel import map_on_cores
from arena.store import LogFile, distinct_games, dropped_games_of
from bots.house import house_version
from referee.cribbage import Rules
from referee.formats import GameRecord, Header, LogError, encode

_MOST_DEPARTURES = 0.1  # the share of its moves in which the opponent may differ from champion
_METHOD = 1  # raise it whenever `costs_of_game` would give other figures


class ChampionGame(NamedTuple):
    """This is a game in which a bot seems to have met champion."""

    bot: str
    log: LogFile
    record: GameRecord


class RatedGame(NamedTuple):
    """This is a game against champion, with what the bot's moves cost."""

    bot: str
    log: LogFile
    record: GameRecord
    costs: GameCosts


def challenger_in(header: Header) -> str | None:
    """Name the bot that plays champion in a log, if it is such a log."""
    if header.rules.players != 2:
        return None
    versions = header.versions or {}
    for bot, opponent in (header.bots, header.bots[::-1]):
        if opponent == YARDSTICK or versions.get(opponent, "").startswith(f"{YARDSTICK}-"):
            return bot
    return None


def find_games(logs: Sequence[LogFile], most: int | None = None) -> list[ChampionGame]:
    """List the games against champion, up to the first `most` for each bot."""
    suitable = [log for log in logs if challenger_in(log.header)]
    dropped = [each for log in suitable if (each := dropped_games_of(log.path))]
    counts: Counter[str] = Counter()
    games = []
    for log, record in distinct_games([*suitable, *dropped]):
        bot = challenger_in(log.header)
        assert bot
        counts[bot] += 1
        if most is None or counts[bot] <= most:
            games.append(ChampionGame(bot, log, record))
    return games


def _costs_of(game: ChampionGame) -> GameCosts:
    try:
        return costs_of_game(game.log.header.rules, game.record, game.bot)
    except LogError as error:
        raise BadInput(f"{game.log.path}: {error}") from None


def _with_costs(
    games: Sequence[ChampionGame], advance: Callable[[int], None]
) -> Iterator[RatedGame]:
    with closing(CostCache()) as cache:
        keys = [key_of(game.log.header.rules, game.record, game.bot) for game in games]
        known = list(map(cache.get, keys))
        missing = (game for game, costs in zip(games, known, strict=True) if not costs)
        worked_out = map_on_cores(_costs_of, missing)
        with closing(worked_out):
            for game, key, costs in zip(games, keys, known, strict=True):
                if not costs:
                    costs = next(worked_out)
                    cache.put(key, costs)
                advance(1)
                yield RatedGame(*game, costs)


def cost_games(
    games: Sequence[ChampionGame], advance: Callable[[int], None] = lambda games: None
) -> tuple[list[RatedGame], list[str]]:
    """Return the games with their costs, and a note on each log whose opponent is another bot."""
    weighed = list(_with_costs(games, advance))
    moves: Counter[LogFile] = Counter()
    departures: Counter[LogFile] = Counter()
    for game in weighed:
        moves[game.log] += game.costs.opponents_moves
        departures[game.log] += game.costs.opponents_departures
    other_opponents = [log for log in moves if departures[log] > _MOST_DEPARTURES * moves[log] + 2]
    notes = [
        f"{log.path} is left out, because its opponent is not today's champion:"
        f" {departures[log] / moves[log]:.0%} of its moves differ."
        for log in other_opponents
    ]
    return [game for game in weighed if game.log not in other_opponents], notes


def key_of(rules: Rules, record: GameRecord, bot: str) -> bytes:
    game = msgspec.structs.replace(record, time=None)
    facts = _METHOD, house_version("champion"), rules.target, game, bot
    return blake2b(encode(facts), digest_size=16).digest()
