"""Read a player's own games, from every folder in which they have played."""

import os
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from arena.analysis.games import BotGame, GameDecisions
from arena.analysis.judge import Judgement
from arena.analysis.score_sheets import read_sheet, sheets_in
from arena.errors import BadInput, describe
from arena.sitting.folder import LOG_NAME, OWN_NAME, OWN_SEAT, SittingRecord, is_sitting
from arena.store.folder import RUNS
from arena.store.logfile import LogFile, dropped_games_of
from referee.formats.log import LogError


class OwnGame(NamedTuple):
    """A game with the player's decisions as they first made them."""

    game: BotGame
    decisions: list[Judgement]  # by champion's quick figures


class PlayerRecord(NamedTuple):
    """The readable games, oldest first, and a note on each unreadable file."""

    games: list[OwnGame]
    notes: list[str]


def home_of(folder: Path | None) -> Path:
    """Return the folder for what belongs to a player and not to one game, such as their drills."""
    return folder if folder and folder.resolve().parent != RUNS.resolve() else RUNS


def _has_games(folder: Path) -> bool:
    return os.path.isfile(folder / SittingRecord.FILE) or os.path.isfile(folder / LOG_NAME)


def _folders_in(place: Path) -> list[Path]:
    try:
        return [each for each in place.iterdir() if os.access(each, os.R_OK | os.X_OK)]
    except OSError:  # it is not there yet, or is somebody else's
        return []


def folders_of_player(home: Path) -> list[Path]:
    """List the folders that may hold a player's games or drills.

    They are the home, `runs/`, and the folders in those. Unless the home is a folder of such
    folders, they are also those beside it.
    """
    inside = _folders_in(home)
    found = [home, RUNS, *inside, *_folders_in(RUNS)]
    if home != RUNS and (_has_games(home) or not any(map(_has_games, inside))):
        found += [home.parent, *_folders_in(home.parent)]
    distinct: dict[Path, Path] = {}
    for folder in filter(os.path.isdir, found):
        distinct.setdefault(folder.resolve(), folder)
    return list(distinct.values())


def _began(folder: Path) -> float:
    """Return the time in a folder's usual name, which survives a copy, or else its log's time."""
    with suppress(ValueError):
        return datetime.strptime(folder.name[:15], "%Y%m%d-%H%M%S").timestamp()
    log = folder / LOG_NAME
    return (log if log.exists() else folder).stat().st_mtime


def _games_in(folder: Path) -> list[OwnGame]:
    """Read a folder's finished and dropped games. Raises `BadInput` unless they are a person's."""
    finished = LogFile(folder / LOG_NAME) if (folder / LOG_NAME).exists() else None
    games = []
    for log in filter(None, [finished, dropped_games_of(folder / LOG_NAME)]):
        if log.header.bots[OWN_SEAT].partition("+")[0] != OWN_NAME:
            raise BadInput(f"{log.path}: these are not the games of `arena play`")
        for record in log.games():
            game = BotGame(log.header.bots[OWN_SEAT], log, record, OWN_SEAT)
            try:
                chosen = GameDecisions(game).as_first_chosen()
            except LogError as error:
                raise BadInput(f"{log.path}: {error}") from None
            hinted = record.hinted or ()
            games.append(OwnGame(game, [each for each in chosen if each.request not in hinted]))
        if log.torn:
            raise log.error("it is half written", log.torn)
    return sorted(games, key=lambda each: each.game.record.game)


def read_record(home: Path) -> PlayerRecord:
    games: dict[bytes, OwnGame] = {}  # by their deals, so that a copied folder counts once
    notes = []
    folders = filter(_has_games, folders_of_player(home))
    for folder in sorted(folders, key=lambda each: (_began(each), each.name)):
        try:
            for each in _games_in(folder):
                games.setdefault(bytes(each.game.record.deals), each)
            if is_sitting(folder):
                SittingRecord.read(folder)
        except (BadInput, OSError) as error:
            notes.append(f"Left out: {describe(error)}.")
    return PlayerRecord(list(games.values()), notes)


def sheets_of_player(home: Path) -> list[Path]:
    """List the score sheets in the player's home, in `runs/` and in the current folder."""
    folders = {folder.resolve(): folder for folder in (Path(), RUNS, home)}
    return [sheet for folder in folders.values() for sheet in sheets_in(folder)]


def read_sheets(home: Path) -> tuple[list[Judgement], list[str]]:
    """Return the decisions on the player's score sheets, and a note on all that is left out."""
    decisions = []
    notes = []
    for path in sheets_of_player(home):
        try:
            sheet = read_sheet(path)
        except BadInput as error:
            notes.append(f"Left out: {describe(error)}.")
        else:
            decisions += [each for deal in sheet.deals.values() for each in deal.judgements]
            notes += sheet.refused
    return decisions, notes
