"""This module works out what a match-up's page shows: each side's review, and games to watch."""

from collections.abc import Iterator
from pathlib import Path

from msgspec import Struct

from arena.analysis import BRIEF, Costs, Highlights, Logged, Review, judge_games, sample
from arena.store import LogFile


class GameToWatch(Struct):
    title: str
    why: str
    merit: tuple[int, ...]  # among the games with this title
    game: int
    deal: int  # in which its moment is
    shown: int | None  # the seat whose show is that moment
    forfeiter: str | None


class MatchReport(Struct):
    names: list[str]  # that its bots were shown under
    games: int  # that the match had then
    costs: list[Costs]  # of each bot, over a sample of those games
    to_watch: list[GameToWatch]


def report_on(job: tuple[Path, dict[str, str], int, bool]) -> MatchReport:
    """Return the report of a log, with a review of so many games.

    If it is `brief`, its games to watch are only the closest one and the forfeits.
    """
    path, names, reviewed, brief = job
    log = LogFile(path, names)
    # Each bot's forfeits are kept apart, so that each has one to watch.
    found = {bot: Highlights(brief) for bot in (None, *log.header.bots)}
    games = 0

    def played() -> Iterator[Logged]:
        nonlocal games
        for record in log.games():
            games += 1
            found[record.seats[record.fault.seat] if record.fault else None].consider(log, record)
            if not record.fault:
                yield Logged(Path(path.name), log.header.rules, record)

    chosen, _ = sample(played(), reviewed)
    review = Review(chosen, judge_games(chosen))
    to_watch = [
        GameToWatch(each.title, each.why, each.merit, each.record.game, each.deal, each.shown, bot)
        for bot, highlights in found.items()
        for each in highlights.chosen()
    ]
    costs = [review.costs_of(bot, 1 if brief else 3, BRIEF) for bot in log.header.bots if chosen]
    return MatchReport(log.header.bots, games, costs, to_watch)
