"""Tables of winning chances for three or four, as a race.

The game is a series of steps: the play, each seat's show in order, the next deal's play, and so on.
A side wins at a step if it reaches the target then, and no rival has before. Each side's points are
taken to be independent, and to be spread as they are in self-play.
"""

from collections.abc import Mapping
from functools import reduce

import numpy as np

from bots.champion.model import TARGET, Array, padded
from referee.cribbage.rules import Rules

MOST_SHOW = 29
_DEALS = {3: 14, 4: 9}  # by when a game to 121 is all but sure to be over
_STEPS = 28  # at which a side scores in so many deals, at most


class Race:
    """The race from this deal's play if `playing`, and otherwise from its show."""

    def __init__(
        self, data: Mapping[str, Array], players: int, playing: bool, crib: int = 0
    ) -> None:
        """Build the tables. `crib` is a number of points to add to this deal's crib."""
        self._players = players
        self._sides = Rules(players).sides
        self._data = data
        self._playing = playing
        self._crib = crib
        steps = [(deal, step) for deal in range(_DEALS[players]) for step in range(-1, players)]
        needs = np.arange(TARGET + 1)
        shows = np.arange(MOST_SHOW + 1)
        reached = [self._reached(side, steps) for side in range(self._sides)]
        finishing = []
        lasting = []
        for place in range(players):
            own = [n for n, step in enumerate(steps) if self._scores_at(place, *step)]
            shown = np.arange(len(steps)) > place
            short = (needs[:, None] - shows[:, None, None] * shown).clip(0)
            by_then = self._reached(place, steps, own_show=False)[np.arange(len(steps)), short]
            finishing.append(np.diff(by_then, axis=2, prepend=0)[..., own])
            rivals = (reached[(place + n) % self._sides] for n in range(1, self._sides))
            # In the play, where all score together, a rival is as likely to be first as second.
            lasting.append(
                [1 - ((r + np.vstack([r[:1] * (needs == 0), r[:-1]])) / 2)[own].T for r in rivals]
            )
        self.finishing = padded(
            np.array(finishing, np.float32), _STEPS
        )  # [place, show, need, step]
        self.lasting = padded(np.array(lasting, np.float32), _STEPS)  # [place, rival, need, step]

    def _scores_at(self, place: int, deal: int, step: int) -> bool:
        """Return whether a seat scores at a step.

        Step -1 is the play, and each deal moves seats one place.
        """
        return step < 0 or (step + deal - place) % self._sides == 0

    def _reached(self, place: int, steps: list[tuple[int, int]], own_show: bool = True) -> Array:
        """Return the chance that the side has made so many points, as [step, need]."""
        made = np.eye(1, TARGET)[0]
        rows = []
        for deal, step in steps:
            parts = []
            if step < 0 and (deal or self._playing):
                parts.append(self._data["pegs"][(place - deal) % self._sides])
            elif step >= 0 and self._scores_at(place, deal, step):
                parts += [self._data["hand"]] * (own_show or (deal, step) != (0, place))
                if step == self._players - 1:
                    parts.append(np.pad(self._data["crib"], (0 if deal else self._crib, 0)))
            for part in parts:
                made = np.convolve(made, part)[:TARGET]
            rows.append(1 - np.cumsum([0, *made]))
        return np.array(rows).clip(0, 1)

    def all_lasting(self, place: int, needs: Array) -> Array:
        """Return the chance that no rival has won before each step, for [row, side] of needs."""
        rivals = range(1, self._sides)
        each: list[Array] = [self.lasting[place, n - 1, needs[:, n]] for n in rivals]
        return reduce(np.multiply, each)
