"""All that exists only to go on with runs and leagues that earlier releases began.

The first release (commit a635cf0) kept `fingerprints` in its plan, no versions in its logs, and no
`home`. The second (87986f8) logged versions by a digest of its own, and its leagues kept no
submissions.
"""

import os
from collections.abc import Collection, Iterator
from contextlib import suppress
from hashlib import blake2b
from itertools import product
from pathlib import Path
from typing import Any

from arena.store.botfiles import files_in
from arena.store.versions import version_of
from referee.match import BotSpec

_BIG = 16 << 20


def _own_files(bot: BotSpec, through_links: bool) -> list[Path]:
    folder = Path(bot.dir)
    if bot.kind != "folder":
        return [path for word in (*bot.run, *bot.build) if os.path.isfile(path := folder / word)]
    return [
        file
        for file in files_in(folder, through_links)
        if file.suffix not in (".jsonl", ".log", ".html") and file.name != "roundrobin.yaml"
    ]


def _second_release_version(bot: BotSpec) -> str:
    if bot.partner:
        return "+".join(map(_second_release_version, bot.members))
    if bot.kind == "house":
        return version_of(bot)
    folder = Path(bot.dir)
    words = [word for word in bot.run if not os.path.isfile(folder / word)]
    version = blake2b(repr((words, sorted(bot.env.items()))).encode(), digest_size=6)
    for path in _own_files(bot, through_links=True):
        with suppress(OSError), path.open("rb") as file:
            size, modified = path.stat().st_size, path.stat().st_mtime_ns
            data = file.read() if size <= _BIG else b"%d %d " % (size, modified) + file.read(65536)
            place = os.path.relpath(path, folder) if bot.kind == "folder" else ""
            version.update(os.fsencode(place) + blake2b(data, digest_size=16).digest())
    return version.hexdigest()


def continued_version(bot: BotSpec, logged: Collection[str]) -> str:
    """A bot's version in an older run, which keeps the `logged` name while the bot is unchanged."""
    return older if (older := _second_release_version(bot)) in logged else version_of(bot)


def first_release_version(bot: BotSpec, fingerprint: str, now: str) -> str:
    """The version that played under a `fingerprint`, of a bot whose version is `now`."""
    if bot.kind == "house":
        return f"{bot.run[-1]}-1"
    digest = blake2b(digest_size=16)
    for path in _own_files(bot, through_links=False):
        with suppress(OSError), path.open("rb") as file:
            label = f"{os.path.relpath(path, bot.dir)} {path.stat().st_size}"
            digest.update(os.fsencode(label) + file.read(64 << 20))
    return now if digest.hexdigest() == fingerprint else fingerprint[:12]


def places_above(bot: BotSpec, run: Path) -> Iterator[Path]:
    """Where a moved bot may lie if the plan has no `home`: above the run, by its path's end."""
    parts = Path(bot.dir).parts
    for start, above in product(range(1, len(parts) + 1), run.parents):
        yield above.joinpath(*parts[start:])


def with_submissions(league: dict[str, Any]) -> None:
    """Give the entrants of an older `league.json` the submissions that explain their state."""
    for entrant in league.get("entries", []):
        if "submissions" in entrant:
            continue
        versions, playing = entrant.get("versions", []), entrant.get("playing")
        passed = sorted((v for v in versions if v.get("entrant")), key=lambda v: v["id"] == playing)
        submissions = [{"received": v["time"], "version": v["id"]} for v in passed]
        if entrant.get("problem") and versions and not versions[-1].get("entrant"):
            last = {"received": versions[-1]["time"], "version": versions[-1]["id"]}
            submissions.append(last | {"problem": entrant["problem"]})
        entrant["submissions"] = submissions
