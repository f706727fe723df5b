"""Replay matches in which a bot forfeited to a limit that has since been relaxed."""

import math
from collections import defaultdict
from itertools import chain

import trio
from msgspec.structs import astuple, replace

from arena.league.cache import Cache
from arena.league.core import events
from arena.league.core.entrants import Limits
from arena.league.folder import LeagueFolder
from arena.league.owner import StateOwner


def _excused_faults(before: Limits, after: Limits) -> set[str]:
    """Return the kinds of fault that the older limits may have caused, and the newer might not."""
    resources = (
        zip(
            astuple(old.in_force(before.sandbox)), astuple(new.in_force(after.sandbox)), strict=True
        )
        for old, new in zip(before.resources, after.resources, strict=False)
    )
    kinds = set()
    if after.move_time > before.move_time or after.tables != before.tables:
        kinds.add("timeout")
    if (
        any((new or math.inf) > (old or math.inf) for old, new in chain.from_iterable(resources))
        or after.start_time > before.start_time
        or after.sandbox != before.sandbox
    ):
        kinds |= {"timeout", "crash"}
    return kinds


async def set_aside_forfeits(folder: LeagueFolder, owner: StateOwner) -> None:
    """Have each match played again, on new cards, in which an old limit may have cost a game.

    Their logs are moved to `logs/set-aside`.
    """
    tallies = await trio.to_thread.run_sync(lambda: Cache(folder.path).tallies())
    open_table = {log: tally for log, tally in tallies.items() if "/" not in log}
    limits = {each.key: each.listing.limits for each in owner.league.with_new_limits()}
    to_replay: dict[str, list[str]] = defaultdict(list)
    for key, after in limits.items():
        entrant = owner.league.entrants[key]
        for log, tally in open_table.items():
            if after and (side := tally.sides.get(entrant.name)):
                clock = tally.move_ms / 1000 if tally.move_ms else after.move_time
                before = entrant.played_under or replace(after, move_time=clock)  # as its log says
                if not _excused_faults(before, after).isdisjoint(side.faults.first):
                    to_replay[key].append(log)
    logs = sorted({log for own in to_replay.values() for log in own})
    # This is saved before any log goes, so that no stop can deal its cards a second time.
    await owner.ask(events.ReplaysOrdered(to_replay))
    for log in logs:
        aside = folder.logs / "set-aside" / str(owner.league.record.replays[log])
        aside.mkdir(parents=True, exist_ok=True)
        tallies[log].path.rename(aside / tallies[log].path.name)
    await owner.ask(events.LogsSetAside(logs, limits))
