"""Web pages that stand alone, with no server or network."""

from arena.ui.web.games import Opening, write_game
from arena.ui.web.report import write_report
from arena.ui.web.serving import serving
from arena.ui.web.site import publish

__all__ = ["Opening", "publish", "serving", "write_game", "write_report"]
