"""What an entrant's page shows of its play: a short review, and games to watch."""

from collections.abc import Sequence
from itertools import islice
from pathlib import Path

from msgspec import Struct

from arena.analysis import Costs, Highlights, Logged, add_up, judge_games, sample
from arena.stats import Tally
from arena.store import LogFile

_REVIEWED = 30  # games
_SEARCHED = 300  # for highlights
_LOGS = 10


class GameToWatch(Struct):
    title: str
    why: str
    log: str  # its file's name
    game: int
    sides: list[str]
    deal: int  # in which its moment is
    shown: int | None  # the seat whose show is that moment

    @property
    def page(self) -> str:
        return f"{self.log.partition('.')[0]}-{self.game}-{self.title.split()[-1]}.html"


class BotReport(Struct):
    searched: int  # games
    costs: Costs | None
    games: list[GameToWatch]


def is_current(report: BotReport | None, tallies: Sequence[Tally]) -> bool:
    """Whether a report still serves. One that was made from a few early games does not."""
    there_are = sum(tally.games for tally in tallies)
    return report is not None and (report.searched >= _REVIEWED or 2 * report.searched > there_are)


def report_on(job: tuple[str, list[Path]]) -> BotReport:
    """A bot's report, from the first games of a spread of its logs."""
    bot, paths = job
    logs = [LogFile(path) for path in paths[:: -(-len(paths) // _LOGS)]]
    highlights, rules, games = Highlights(), logs[0].header.rules, []
    for log in logs:
        for record in islice(log.games(), _SEARCHED // len(logs)):
            highlights.consider(log, record)
            games.append(Logged(log.path, rules, record))
    played, _ = sample((game for game in games if not game.record.fault), _REVIEWED)
    to_watch = [
        GameToWatch(
            title=each.title,
            why=each.why,
            log=each.log.path.name,
            game=each.record.game,
            sides=each.record.seats[: rules.sides],
            deal=each.deal,
            shown=each.shown,
        )
        for each in highlights.chosen()
    ]
    costs = add_up(bot, played, judge_games(played, bot)) if played else None
    return BotReport(len(games), costs, to_watch)
