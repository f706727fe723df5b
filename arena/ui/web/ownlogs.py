"""An entrant's own logs, as one zip file with nothing in it of anyone else's."""

import zipfile
from pathlib import Path

from arena.league import LeagueStatus, LeagueTable
from arena.store import LogFile
from arena.ui.web.redaction import Redaction
from referee.formats import encode_lines


def write_own_logs(status: LeagueStatus, bot: str, file: Path) -> None:
    """Pack the logs of every published match that the bot is in."""
    redact = Redaction(status)
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, tally in LeagueTable(status).shown.items():
            if bot in tally.sides:
                log = LogFile(tally.path)
                with archive.open(name, "w", force_zip64=True) as packed:
                    packed.write(encode_lines([log.header]))
                    for record in log.games():
                        packed.write(encode_lines([redact.game(record, owner=bot)]))
