"""Work out what a match-up's page shows: each side's review, and games to watch."""

from collections.abc import Iterator
from pathlib import Path

from msgspec import Struct

from arena.analysis.games import BotGame, judge_games
from arena.analysis.highlights import Highlights
from arena.analysis.review import Costs, Mistake, costs_of, sample
from arena.analysis.totals import Totals
from arena.store.logfile import LogFile
from referee.cribbage.cards import Move
from referee.formats.log import GameRecord


class GameToWatch(Struct):
    title: str
    why: str
    merit: tuple[int, ...]  # among the games with this title
    game: int
    deal: int  # in which its moment is
    shown: int | None  # the seat whose show is that moment
    forfeiter: str | None
    move: Move = ()  # if its moment is a mistake

    @classmethod
    def of_mistake(cls, mistake: Mistake) -> "GameToWatch":
        move = tuple(mistake.move)
        title = f"{mistake.deal}-{''.join(move)}"
        return cls(title, "", (), mistake.game, mistake.deal, None, None, move)


class MatchReport(Struct):
    names: list[str]  # that its bots were shown under
    games: int  # that the match had then
    costs: list[Costs]  # of each bot, over a sample of those games
    to_watch: list[GameToWatch]
    is_reviewed: bool


def report_on(job: tuple[Path, dict[str, str], int, float, bool]) -> MatchReport:
    """Return the report of a log, with a review of so many games and a share of their moves.

    If it is `brief`, its games to watch are only the closest one and the forfeits.
    """
    path, names, reviewed, share, brief = job
    log = LogFile(path, names)
    # Each bot's forfeits are kept apart, so that each has one to watch.
    found = {bot: Highlights(brief) for bot in (None, *log.header.bots)}
    games = 0

    def played() -> Iterator[GameRecord]:
        nonlocal games
        for record in log.games():
            games += 1
            found[record.seats[record.fault.seat] if record.fault else None].consider(log, record)
            if not record.fault:
                yield record

    chosen, _ = sample(played(), reviewed)
    to_watch = [
        GameToWatch(each.title, each.why, each.merit, each.record.game, each.deal, each.shown, bot)
        for bot, highlights in found.items()
        for each in highlights.chosen()
    ]
    costs = []
    for bot in log.header.bots if chosen else ():
        judged = judge_games((BotGame(bot, log, each) for each in chosen), jobs=1, share=share)
        costs.append(costs_of(bot, Totals(judged), explained=1 if brief else 3))
    return MatchReport(log.header.bots, games, costs, to_watch, reviewed > 0)
