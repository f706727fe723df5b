"""Web pages that stand alone, and the server of a league."""

from arena.ui.web.contest import league_app, link_to
from arena.ui.web.games import Opening, write_game
from arena.ui.web.report import write_report
from arena.ui.web.serving import LOOPBACK, address_of, listen, serve
from arena.ui.web.site import publish

__all__ = [
    "LOOPBACK",
    "Opening",
    "address_of",
    "league_app",
    "link_to",
    "listen",
    "publish",
    "serve",
    "write_game",
    "write_report",
]
