"""List a league's matches, each on its own cards, and those against a yardstick."""

from collections.abc import Iterable, Mapping
from functools import lru_cache
from hashlib import blake2b
from typing import NamedTuple

from arena.league.core.pairings import meetings
from arena.league.core.record import Final
from arena.store.plan import slug
from referee.formats.log import encode

YARDSTICK = "yardstick"  # the folder of its logs


class LeagueMatch(NamedTuple):
    bots: tuple[str, ...]
    log: str  # its path among the league's logs
    dealt_from: tuple[str, ...]

    def cards(self, replays: Mapping[str, int]) -> list[str]:
        """Return the names that its cards are drawn from, with the seed."""
        again = [f"replay {replays[self.log]}"] if self.log in replays else []
        return [*self.dealt_from, *again]


def label(name: str, version: str | None) -> str:
    return f"{name}@{version}"


def final_folder(number: int) -> str:
    return f"final-{number}"


def final_of(log: str) -> int | None:
    """Return the number of the final that a log belongs to, if it belongs to one."""
    folder = log.rpartition("/")[0]
    return int(folder.removeprefix("final-")) if folder.startswith("final-") else None


def _log_name(names: Iterable[str], unique: object) -> str:
    digest = blake2b(encode(unique), digest_size=6).hexdigest()
    return f"{'-vs-'.join(map(slug, names))}-{digest}.jsonl"


def matches_of(
    versions: Mapping[str, str], sides: int, rivals: int | None, seed: str, final: int | None = None
) -> list[LeagueMatch]:
    """List the matches between these versions, given by name, in the open table or in a final.

    Their cards depend on the versions, so no new one has seen them. Each final has its own too.
    """
    return _matches(tuple(sorted(versions.items())), sides, rivals, seed, final)


@lru_cache(maxsize=4)
def _matches(
    versions: tuple[tuple[str, str], ...],
    sides: int,
    rivals: int | None,
    seed: str,
    final: int | None,
) -> list[LeagueMatch]:
    labels = {name: label(name, version) for name, version in versions}
    found = _meetings(tuple(labels), sides, rivals, seed)
    return [_match(names, tuple(map(labels.__getitem__, names)), final) for names in found]


_meetings = lru_cache(maxsize=4)(meetings)


@lru_cache(maxsize=1 << 15)
def _match(names: tuple[str, ...], labels: tuple[str, ...], final: int | None) -> LeagueMatch:
    stage = [final_folder(final)] if final else []
    dealt_from = (*labels, *stage)
    return LeagueMatch(names, "/".join([*stage, _log_name(names, dealt_from)]), dealt_from)


def yardstick_match(final: Final, name: str, sides: int) -> LeagueMatch:
    """Return a finalist's match against the yardstick, of which there are two with three players.

    Every entry has the same cards, in every final. So these games are never published.
    """
    assert final.yardstick
    yardstick, its_own = final.yardstick
    opponents = (yardstick, second_copy(yardstick))[: sides - 1]
    terms = name, final.roster[name], yardstick, its_own, final.games
    return LeagueMatch((name, *opponents), f"{YARDSTICK}/{_log_name([name], terms)}", (YARDSTICK,))


def second_copy(yardstick: str) -> str:
    return f"{yardstick} 2"
