"""What an entrant's page shows of its play: a short review, and games to watch."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from arena.analysis import (
    Costs,
    Highlight,
    Highlights,
    Judgement,
    Logged,
    add_up,
    judge_games,
    sample,
    worst_of_each_habit,
)
from arena.stats import Tally
from arena.store import LogFile

_REVIEWED = 30  # games
_SEARCHED = 300  # for highlights
_LOGS = 10
_MISTAKES = 5


@dataclass(frozen=True)
class Watched(Highlight):
    @property
    def page(self) -> str:
        log = self.log.path.name.partition(".")[0]
        return f"{log}-{self.record.game}-{self.title.split()[-1]}.html"


@dataclass(frozen=True)
class Dossier:
    searched: int  # games
    costs: Costs | None
    costliest: list[Judgement]
    games: list[Watched]


def is_enough(dossier: Dossier | None, tallies: Sequence[Tally]) -> bool:
    """One that was made from a few early games is made again."""
    there_are = sum(tally.games for tally in tallies)
    return dossier is not None and (
        dossier.searched >= _REVIEWED or 2 * dossier.searched > there_are
    )


def compile_dossier(job: tuple[str, list[Path]]) -> Dossier:
    """From the first games of a spread of the bot's logs."""
    bot, paths = job
    logs = [LogFile(path) for path in paths[:: -(-len(paths) // _LOGS)]]
    highlights, rules, games = Highlights(), logs[0].header.rules, []
    for log in logs:
        for record in islice(log.games(), _SEARCHED // len(logs)):
            highlights.consider(log, record)
            games.append(Logged(log.path, rules, record))
    played, _ = sample((game for game in games if not game.record.fault), _REVIEWED)
    judged = judge_games(played, bot)
    watched = [Watched(**vars(highlight)) for highlight in highlights.chosen()]
    costs = add_up(bot, played, judged) if played else None
    return Dossier(len(games), costs, worst_of_each_habit(judged, _MISTAKES), watched)
