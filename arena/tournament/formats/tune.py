"""Tune a bot's settings.

CMA-ES draws candidates, and each generation plays on the same cards.

It keeps no state but what follows from its seed and the results, so a run's logs are enough to go
on from. A last match, on fresh cards, sets the result against the bot that it started from.
"""

import math
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from hashlib import blake2b
from statistics import fmean

from msgspec.structs import replace

from arena.config.settings import Setting
from arena.stats.tally import Tally
from arena.stats.tuning import win_rate_of_first
from arena.tournament.formats.format import Pairing
from referee.formats.log import Trial
from referee.match.settings import BotSpec, MatchSettings

_SPREAD = 0.25  # of each range, at first
_LAST_SHARE = 0.12  # of the games, for the last match
_FIRST_GAMES = 4  # that show whether the bot can play with none of its variables set
_FEWEST_GAMES = 20  # for a candidate
_GENERATIONS = 24  # that are aimed at
_BOUNDS_PENALTY = 0.05  # in win rate, on a candidate that is a whole range outside its bounds


def population(settings: int) -> int:
    """Return the candidates in a generation. It is even, so that two jobs end together."""
    return 2 * math.ceil((4 + int(3 * math.log(settings))) / 2)


def least_budget(settings: int) -> int:
    return 2 * population(settings) * _FEWEST_GAMES


class TuneFormat:
    def __init__(
        self,
        bot: BotSpec,
        opponent: BotSpec,
        settings: Sequence[Setting],
        terms: MatchSettings,
        budget: int,
        seed: str,
    ) -> None:
        import numpy as np
        from cmaes import CMA

        self.settings = settings
        self._bot = bot
        self._opponent = opponent
        self._terms = terms
        size = population(len(settings))
        searching = int(budget * (1 - _LAST_SHARE)) - _FIRST_GAMES
        self.generations = min(_GENERATIONS + len(settings), searching // (size * _FEWEST_GAMES))
        self._games = searching // (size * self.generations) // 2 * 2
        self._last_games = (budget - _FIRST_GAMES - self.generations * size * self._games) // 2 * 2
        self.budget = _FIRST_GAMES + self.generations * size * self._games + self._last_games
        self._means = [list(map(self._first_place, settings))]
        number = int.from_bytes(blake2b(seed.encode(), digest_size=4, person=b"tune").digest())
        self._search = CMA(np.array(self._means[0]), _SPREAD, seed=number, population_size=size)
        self._start = self._values(self._means[0])
        self._checked = [self._with(self._start, bot.name), opponent]
        self._draw()

    def _first_place(self, setting: Setting) -> float:
        """Return where the search starts: at the bot's own value, or else in the middle."""
        with suppress(ValueError):
            if setting.low <= (value := float(self._bot.env.get(setting.name, ""))) <= setting.high:
                return setting.place_of(value)
        return 0.5

    def _values(self, places: Iterable[float]) -> dict[str, float]:
        return {
            s.name: s.value_at(float(place)) for s, place in zip(self.settings, places, strict=True)
        }

    def _with(self, values: Mapping[str, float], name: str) -> BotSpec:
        env = {variable: str(value) for variable, value in values.items()}
        return replace(self._bot, name=name, env=self._bot.env | env)

    def _pairing(
        self, bots: list[BotSpec], games: int, log: str, cards: str, trial: Trial | None
    ) -> Pairing:
        return Pairing(
            bots, self._terms, games, f"{log}.jsonl", [cards], checked_as=self._checked, trial=trial
        )

    def _draw(self) -> None:
        """Draw the next generation."""
        number = len(self._means)
        mean = self._values(self._means[-1])
        self._points = [self._search.ask() for _ in range(self._search.population_size)]
        self._generation = []
        for place, values in enumerate(map(self._values, self._points), 1):
            bots = [self._with(values, f"{self._bot.name} {number}.{place}"), self._opponent]
            log = f"generation-{number:02}-{place:02}"
            trial = Trial(number, values, mean)
            self._generation.append(
                self._pairing(bots, self._games, log, f"generation {number}", trial)
            )

    def _learn(self, results: Mapping[str, Tally]) -> None:
        losses = []
        for point, pairing in zip(self._points, self._generation, strict=True):
            outside = float(((point - point.clip(0, 1)) ** 2).sum())
            losses.append(
                (point, _BOUNDS_PENALTY * outside - win_rate_of_first(results[pairing.log]))
            )
        self._search.tell(losses)
        self._means.append(self._search.mean.tolist())

    def next_matches(self, results: Mapping[str, Tally]) -> Sequence[Pairing]:
        def are_played(pairings: Iterable[Pairing]) -> bool:
            return all(p.log in results and results[p.log].games >= p.games for p in pairings)

        as_it_is = self._with({}, f"{self._bot.name} at the start")
        first = self._pairing([as_it_is, self._opponent], _FIRST_GAMES, "first", "first", None)
        while len(self._means) <= self.generations:
            if not are_played([first, *self._generation]):
                return [first, *self._generation]
            self._learn(results)
            self._draw()
        # The mean wanders about the best place, so its later half is nearer than its last step.
        later = self._means[len(self._means) // 2 :]
        best = self._values(map(fmean, zip(*later, strict=True)))
        start = self._start if results[first.log].sides[as_it_is.name].faults.first else None
        bots = [self._with(best, f"{self._bot.name} tuned"), self._with(start or {}, as_it_is.name)]
        return [self._pairing(bots, self._last_games, "last", "last", Trial(0, best, start))]
