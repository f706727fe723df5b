"""This module chooses the kit's compiled functions where they are built, or else plain ones."""

from typing import TYPE_CHECKING

from referee.fast import COMPILED

if TYPE_CHECKING or not COMPILED:
    from bots.kit.fields import cards_field, number_field, optional_field, played_field, text_field
    from bots.kit.helpers import mean_show, pegging_points
    from bots.kit.views import read_view
    from referee.cribbage import rank_points, show_points
else:
    from bots.kit._fields import cards_field, number_field, optional_field, played_field, text_field
    from bots.kit._helpers import mean_show, pegging_points, rank_points, show_points
    from bots.kit._views import read_view

__all__ = [
    "cards_field",
    "mean_show",
    "number_field",
    "optional_field",
    "pegging_points",
    "played_field",
    "rank_points",
    "read_view",
    "show_points",
    "text_field",
]
