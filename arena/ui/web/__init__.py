"""Web pages that stand alone, with no server or network."""

from arena.ui.web.pages import write_game, write_report

__all__ = ["write_game", "write_report"]
