"""Lay the plain models out as the arrays that `champion.h` describes."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from bots.champion.model import BOARD, COUNT_POINTS, SHOWS, TARGET, VALUES
from bots.champion.multiplayer.model import MultiplayerModel
from bots.champion.multiplayer.race import MOST_SHOW, Race
from bots.champion.net import Array, Net
from bots.champion.search import belief, tree
from bots.champion.search.habits import RARE, Habits
from bots.champion.search.hands import CARDS, FIRST_OF_SIZE, HANDS, NUMBERS
from referee.cribbage import MAX_COUNT, Rules

_TAILS = 8872
_WIDE = 128
_NARROW = 48
_RACE_STEPS = 28


def _checked(table: Array, kind: type, *shape: int) -> Array:
    """Return the table as C reads it.

    C checks no bounds, so a table of another shape is refused.
    """
    if table.shape != shape:
        raise ValueError(f"the compiled champion needs a table of {shape}, not {table.shape}")
    return np.ascontiguousarray(table, kind)


def _padded(table: Array, width: int) -> Array:
    """Return the table with zeros added to its last axis."""
    return np.pad(table, [(0, 0)] * (table.ndim - 1) + [(0, width - table.shape[-1])])


def _net(net: Net, positions: int, options: int, outputs: int) -> dict[str, Any]:
    of_position, of_option, bias1, middle, bias2, last, bias3 = net.weights
    width = 4 if outputs <= 4 else 32
    return {
        "outputs": outputs,
        "of_position": _checked(of_position, float, positions, _WIDE),
        "of_option": _checked(of_option, float, options, _WIDE),
        "bias1": _checked(bias1, float, _WIDE),
        "middle": _checked(middle, float, _WIDE, _NARROW),
        "bias2": _checked(bias2, float, _NARROW),
        "last": _padded(_checked(last, float, _NARROW, outputs), width),
        "bias3": _padded(_checked(bias3, float, outputs), width),
    }


def model_tables(habits: Habits) -> dict[str, Any]:
    """Return the tables of C's `Model`."""
    model = habits.model
    pegs_a_go = np.arange(len(COUNT_POINTS))[:, None] + VALUES < MAX_COUNT
    as_pone, as_dealer = model.before_their_show
    return {
        "show": _checked(model.show, np.int8, 13, 13, 13, 13, 13),
        "next_tail": _checked(model.next_tail, np.int16, _TAILS, 14),
        "tail_points": _checked(model.tail_points, np.int8, _TAILS, 14),
        "count_points": _checked(COUNT_POINTS, np.int8, 42, 14),
        "last_points": _checked(COUNT_POINTS + pegs_a_go, np.int8, 42, 14),
        "cribs": _checked(model.cribs, np.float32, 2, 13, 13, 13, SHOWS),
        "crib_shift": _checked(model.crib_shift, float, 2, 13, 13, 13),
        "crib_mean": _checked(model.crib_mean, float, 2, 13, 13, 13),
        "any_crib_mean": _checked(model.any_crib_mean, float, 13),
        "hand_mean": _checked(model.hand_mean, float, 2, 13),
        "keep_odds": _checked(model.keep_odds, float, 2, 14, 14, 14, 13),
        "likely_show": _checked(model.likely_show, float, 2, 14, 14, 14, 13),
        "as_pone": _checked(as_pone, np.float32, 13, BOARD, BOARD),
        "as_dealer": _checked(as_dealer.swapaxes(1, 2), np.float32, 13, BOARD, BOARD),
        "before_crib_too": _checked(model.before_crib_too, np.float32, 2, 13, BOARD, BOARD),
        "after_show": _checked(tree.chances_after_show(model), float, 2, BOARD, BOARD),
        "pegging": _net(model.pegging, 109, 75, 2),
        "forecast": _net(model.forecast, 30, 33, 31),
    }


def habit_tables(habits: Habits) -> dict[str, Any]:
    """Return the tables of C's `Habits`."""
    shapes = {
        "keeping": (2, len(HANDS)),
        "first_card": (14, len(HANDS), 4),
        "by_points": (12, 16),
        "by_count": (12, 32, 13),
        "by_tail": (_TAILS, 12, 13),
        "by_count_held": (12, 32, 13, 13),
        "by_top_held": (12, 14, 13, 13),
    }
    with_rank = [
        [NUMBERS[(*sorted((*hand, rank)),)] for rank in range(13)]
        for hand in HANDS[: FIRST_OF_SIZE[4]]
    ]
    return {
        **{name: _checked(habits.tables[name], np.float32, *shapes[name]) for name in shapes},
        "noise": belief.NOISE,
        "unlikely": belief.UNLIKELY,
        "rare": RARE,
        "tops": _checked(habits.tops, np.int8, _TAILS),
        "with_rank": np.array(with_rank, np.int16),
        "ranks": CARDS.astype(np.int8),
    }


def _race(race: Race, players: int, rivals: int) -> Sequence[Array]:
    finishing = _padded(race.finishing, _RACE_STEPS)
    lasting = _padded(race.lasting, _RACE_STEPS)
    return (
        _checked(finishing, float, players, MOST_SHOW + 1, TARGET + 1, _RACE_STEPS),
        _checked(lasting, float, players, rivals, TARGET + 1, _RACE_STEPS),
    )


def throwing_widths(players: int) -> tuple[int, int]:
    """Return the number of features of a position and of an option, for the throw."""
    return 12 + 14 * Rules(players).sides, 31


def pegging_widths(players: int) -> tuple[int, int]:
    """Return the number of features of a position and of an option, for the play."""
    return throwing_widths(players)[0] + 52 + 34 * (players - 1), 65 + 6 * players


def multiplayer_tables(model: MultiplayerModel, players: int) -> dict[str, Any]:
    """Return the tables of C's `MultiplayerModel`."""
    sides = Rules(players).sides
    return {
        "honesty": model.honesty.tolist(),
        "thrown_worth": _checked(model.thrown_worth, float, players, 13),
        "by_rank": _checked(model.odds["by_rank"], float, 271, 13),
        "by_points": _checked(model.odds["by_points"], float, 21),
        "from_show": _race(model.from_show, players, sides - 1),
        "from_play": _race(model.from_play, players, sides - 1),
        "with_better_crib": _race(model.with_better_crib, players, sides - 1),
        "pegging": _net(model.pegging, *pegging_widths(players), 1),
        "throwing": _net(model.throwing, *throwing_widths(players), 1),
    }
