"""This module caches the costs of games for the user, so that no game is rolled out twice."""

import sqlite3
from contextlib import suppress
from hashlib import blake2b

import msgspec
from platformdirs import user_cache_path

from arena.analysis.rollout_costs import GameCosts
from bots.house import house_version
from referee.cribbage import Rules
from referee.fast import COMPILED
from referee.formats import GameRecord, encode

_METHOD = 1  # raise it whenever `costs_of_game` would give other figures


def key_of(rules: Rules, record: GameRecord, bot: str) -> bytes:
    game = msgspec.structs.replace(record, time=None)
    facts = _METHOD, house_version("champion"), COMPILED, rules.target, game, bot
    return blake2b(encode(facts), digest_size=16).digest()


class CostCache:
    """This cache may lose anything. If it cannot be read or written, it is just empty."""

    def __init__(self) -> None:
        self._database: sqlite3.Connection | None = None
        with suppress(OSError, sqlite3.Error):
            folder = user_cache_path("cribbage-arena", ensure_exists=True)
            database = sqlite3.connect(folder / "costs.sqlite", isolation_level=None)
            database.execute("pragma synchronous = off")
            database.execute("create table if not exists costs (key blob primary key, costs blob)")
            self._database = database

    def get(self, key: bytes) -> GameCosts | None:
        if self._database:
            with suppress(sqlite3.Error, msgspec.DecodeError):
                for (costs,) in self._database.execute(
                    "select costs from costs where key = ?", [key]
                ):
                    return msgspec.msgpack.decode(costs, type=GameCosts)
        return None

    def put(self, key: bytes, costs: GameCosts) -> None:
        if self._database:
            with suppress(sqlite3.Error):
                row = key, msgspec.msgpack.encode(costs)
                self._database.execute("replace into costs values (?, ?)", row)

    def close(self) -> None:
        if self._database:
            self._database.close()
