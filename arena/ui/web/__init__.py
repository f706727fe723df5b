"""This package writes web pages that stand alone, and serves a league and the table."""

from arena.ui.web.contest import league_app, link_to
from arena.ui.web.games import Opening, write_game
from arena.ui.web.report import write_ratings, write_report
from arena.ui.web.serving import LOOPBACK, address_of, listen, serve
from arena.ui.web.site import publish
from arena.ui.web.table.routes import serve_drills, serve_table

__all__ = [
    "LOOPBACK",
    "Opening",
    "address_of",
    "league_app",
    "link_to",
    "listen",
    "publish",
    "serve",
    "serve_drills",
    "serve_table",
    "write_game",
    "write_ratings",
    "write_report",
]
