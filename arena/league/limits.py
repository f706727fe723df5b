"""A table's games are played under its limits, so a forfeit to an older limit does not stand."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator

import trio

from arena.league.cache import Cache
from arena.league.folder import LeagueFolder
from arena.league.record import Change, Entrant, Limits, now
from arena.stats import Tally


def _excused(before: Limits, after: Limits) -> set[str]:
    """The kinds of fault that the older limits may have caused, and the newer might not."""
    memory = zip(before.memory, after.memory, strict=False)
    kinds = set()
    if after.move_time > before.move_time or after.tables != before.tables:
        kinds.add("timeout")
    if (
        any((new or math.inf) > (old or math.inf) for old, new in memory)
        or after.start_time > before.start_time
        or after.sandbox != before.sandbox
    ):
        kinds |= {"timeout", "crash"}
    return kinds


def _changed(league: LeagueFolder) -> list[tuple[Entrant, Limits]]:
    """Each entrant whose games were played under other limits, with those that it has now."""
    current = (
        (each, league.limits_of(each)) for each in league.record.entrants if not each.retired
    )
    return [(entrant, limits) for entrant, limits in current if entrant.played_under != limits]


def limits_have_changed(league: LeagueFolder) -> bool:
    return bool(_changed(league))


async def set_aside_forfeits(league: LeagueFolder) -> tuple[list[str], list[Change]]:
    """Have each match played again, on new cards, in which an old limit may have cost a game.

    Gives the names of their logs, which are moved to `logs/set-aside`, and the news.
    """
    tallies = await trio.to_thread.run_sync(lambda: Cache(league.path).tallies())
    record, changed, doomed, news = league.record, _changed(league), {}, []
    for entrant, limits in changed:
        spoiled = 0
        for log, tally in tallies.items():
            if side := tally.sides.get(entrant.name):
                clock = tally.move_ms / 1000 if tally.move_ms else limits.move_time
                before = entrant.played_under or limits.with_clock(clock)  # not recorded then
                if not _excused(before, limits).isdisjoint(side.faults.first):
                    doomed[log], spoiled = tally.path, spoiled + 1
        news += [Change(now(), entrant.name, "replayed", spoiled)] if spoiled else []
    for log in doomed:  # before the log goes, so that no stop can deal its cards a second time
        record.replays[log] = record.replays.get(log, 0) + 1
    await league.save()
    for log, path in doomed.items():
        aside = league.logs / "set-aside" / str(record.replays[log])
        aside.mkdir(parents=True, exist_ok=True)
        path.rename(aside / path.name)
    for entrant, limits in changed:
        entrant.played_under = limits
    record.changes += news
    await league.save()
    return list(doomed), news


def clock_caveats(tallies: Iterable[Tally], move_ms: int) -> Iterator[str]:
    """A sentence on each other clock under which some of these matches were begun."""
    clocks = Counter(tally.move_ms for tally in tallies if tally.move_ms not in (None, move_ms))
    for clock, matches in clocks.items():
        yield (
            f"{matches:,} of the matches began under a `move_time` of {clock:,} ms, and it is now"
            f" {move_ms:,} ms. Their games stand."
        )
