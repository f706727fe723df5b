"""Pack an entrant's own logs into a zip file, with nothing in it of anyone else's."""

import zipfile
from pathlib import Path

from arena.league.leaderboard import Leaderboard, LeagueStatus
from arena.league.names import public_log_name, public_names
from arena.store.logfile import LogFile
from arena.ui.web.redaction import Redaction
from referee.formats.log import encode_lines


def write_own_logs(status: LeagueStatus, key: str, file: Path) -> None:
    """Pack the logs of every published match that an entrant is in.

    Those of the version that counts are at the top, and the others under `earlier/`.
    """
    league = status.league
    redact = Redaction(status)
    own = league.entrants[key]
    names = public_names(league)
    entrants = {entrant.name: entrant for entrant in league.record.entrants}
    theirs = {each.version for each in own.submissions}
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for log_name, tally in Leaderboard(status).shown.items():
            if not (side := tally.sides.get(own.name)) or theirs.isdisjoint(side.versions):
                continue
            log = LogFile(tally.path, names)
            folder = "" if own.playing in side.versions else "earlier/"
            name = f"{folder}{public_log_name(league, entrants, log_name, tally.sides)}.jsonl"
            with archive.open(name, "w", force_zip64=True) as packed:
                packed.write(encode_lines([log.header]))
                for record in log.games():
                    packed.write(encode_lines([redact.game(record, owner=names[own.name])]))
