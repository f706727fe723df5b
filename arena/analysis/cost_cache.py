"""Keep the costs of games that have been rolled out, in the user's cache folder."""

import sqlite3
from contextlib import suppress

import msgspec
from platformdirs import user_cache_path

from arena.analysis.totals import JudgedGame

_LOCK_SECONDS = 0.25  # far longer than another command holds the lock for one game


class CostCache:
    """A cache that may lose anything.

    A damaged file is made again. One that is locked or cannot be written is done without.
    """

    def __init__(self, is_usable: bool = True) -> None:
        self._file = user_cache_path("cribbage-arena") / "costs.sqlite"
        self._database: sqlite3.Connection | None = None
        self._is_usable = is_usable

    def get(self, key: bytes) -> JudgedGame | None:
        for (costs,) in self._execute("select costs from costs where key = ?", key):
            with suppress(msgspec.DecodeError, TypeError):
                return msgspec.msgpack.decode(costs, type=JudgedGame)
        return None

    def put(self, key: bytes, costs: JudgedGame) -> None:
        self._execute("replace into costs values (?, ?)", key, msgspec.msgpack.encode(costs))

    def close(self) -> None:
        if self._database:
            self._database.close()
        self._database = None

    def _execute(self, statement: str, *values: bytes) -> list[tuple[bytes]]:
        if not self._is_usable:
            return []
        try:
            return self._connect().execute(statement, values).fetchall()
        except (sqlite3.OperationalError, OSError):
            self._is_usable = False
        except sqlite3.DatabaseError:
            self.close()
            with suppress(OSError):
                self._file.unlink()
        return []

    def _connect(self) -> sqlite3.Connection:
        if not self._database:
            self._file.parent.mkdir(parents=True, exist_ok=True)
            self._database = sqlite3.connect(self._file, _LOCK_SECONDS, isolation_level=None)
            self._database.execute("pragma synchronous = off")
            self._database.execute(
                "create table if not exists costs (key blob primary key, costs blob)"
            )
        return self._database
