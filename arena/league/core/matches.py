"""The matches of a table: every two versions in it meet, or every three, on cards of their own."""

from collections.abc import Mapping
from functools import lru_cache
from hashlib import blake2b
from itertools import combinations
from typing import NamedTuple

from arena.store import slug
from referee.formats import encode


class Match(NamedTuple):
    bots: tuple[str, ...]
    log: str  # its path among the league's logs
    dealt_from: tuple[str, ...]

    def cards(self, replays: Mapping[str, int]) -> list[str]:
        """Give the names that its cards are drawn from, with the seed."""
        again = [f"replay {replays[self.log]}"] if self.log in replays else []
        return [*self.dealt_from, *again]


def label(name: str, version: str | None) -> str:
    return f"{name}@{version}"


def final_folder(number: int) -> str:
    return f"final-{number}"


def final_of(log: str) -> int | None:
    """Give the number of the final that a log belongs to, if it belongs to one."""
    folder = log.rpartition("/")[0]
    return int(folder.removeprefix("final-")) if folder else None


def matches_of(versions: Mapping[str, str], sides: int, final: int | None = None) -> list[Match]:
    """List the matches between these versions, given by name, in the open table or in a final.

    Their cards depend on the versions, so no new one has seen them. Each final has its own too.
    """
    return _matches(tuple(sorted(versions.items())), sides, final)


@lru_cache(maxsize=4)
def _matches(versions: tuple[tuple[str, str], ...], sides: int, final: int | None) -> list[Match]:
    stage = [final_folder(final)] if final else []
    stems = {name: slug(name) for name, _ in versions}
    found = []
    for meeting in combinations(versions, sides):
        names = tuple(name for name, _ in meeting)
        dealt_from = [*(label(*each) for each in meeting), *stage]
        digest = blake2b(encode(dealt_from), digest_size=6).hexdigest()
        file = f"{'-vs-'.join(stems[name] for name in names)}-{digest}.jsonl"
        found.append(Match(names, "/".join([*stage, file]), tuple(dealt_from)))
    return found
