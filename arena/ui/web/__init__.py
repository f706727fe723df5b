"""Web pages that stand alone, with no server or network."""

from arena.ui.web.pages import write_game, write_report
from arena.ui.web.serving import serving
from arena.ui.web.site import write_site

__all__ = ["serving", "write_game", "write_report", "write_site"]
