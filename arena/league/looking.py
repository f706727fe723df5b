"""Looking at the config's entries for any that have changed."""

import math
from collections.abc import Callable, Collection, Iterable

import trio

from arena.config import Entry
from arena.entries import Setback, Unusable, fingerprint_of, is_remote
from arena.league.folder import LeagueFolder
from arena.league.receiving import Sighting
from arena.league.record import now

_REMOTE_SECONDS = 30  # between looks at a repository on another machine
_LAST_LOOK_SECONDS = 3  # before a deadline


def sight(entries: Iterable[Entry]) -> list[Sighting]:
    found = []
    for entry in entries:
        time = now()
        try:
            found.append(Sighting(entry, fingerprint_of(entry), time))
        except Unusable as error:
            found.append(Sighting(entry, f"unusable: {error}", time))
        except Setback:
            found.append(Sighting(entry, "", time))
    return found


class Lookout:
    def __init__(self, league: LeagueFolder, report: Callable[[Sighting], None]) -> None:
        self.asking: set[str] = set()  # the keys of remote entries whose answer is awaited
        self._league, self._report = league, report
        self._last_seen: dict[str, str] = {}  # fingerprints, by key
        self._next_remote_look: dict[str, float] = {}

    async def look(
        self, nursery: trio.Nursery, keys: Collection[str], wait_until_stable: bool
    ) -> None:
        """Report a sighting of each of these entries. Those of remote ones come later.

        To `wait_until_stable` is to report only what the last look saw too, since the rest may be
        half written.
        """
        entries = {key: entry for key, entry in self._league.entries.items() if key in keys}
        local = {key: entry for key, entry in entries.items() if not is_remote(entry)}
        for key in entries.keys() - local.keys() - self.asking:
            if trio.current_time() >= self._next_remote_look.get(key, -math.inf):
                self.asking.add(key)
                nursery.start_soon(self._look_afar, key, entries[key])
        sightings = await trio.to_thread.run_sync(sight, local.values())
        for key, sighting in zip(local, sightings, strict=True):
            before, self._last_seen[key] = self._last_seen.get(key), sighting.fingerprint
            if before == sighting.fingerprint or not wait_until_stable:
                self._report(sighting)

    async def _look_afar(self, key: str, entry: Entry) -> None:
        (sighting,) = await trio.to_thread.run_sync(sight, [entry])
        deadline = self._league.config.deadline
        left = (deadline - now()).total_seconds() - _LAST_LOOK_SECONDS if deadline else 0
        wait = left if 0 < left < _REMOTE_SECONDS else _REMOTE_SECONDS
        self._next_remote_look[key] = trio.current_time() + (wait if sighting.fingerprint else 0)
        self.asking.discard(key)
        self._report(sighting)
