"""Estimate what one bot gives away a game: in all, by part and by habit, and in pegs a deal."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from math import hypot

from msgspec import Struct

from arena.analysis.habits import Part, part_of
from arena.analysis.judge import Judgement
from arena.stats.censoring import GameSample, MeanCost, SampledGame, Stage
from arena.stats.intervals import Interval, skewed_interval, standard_error, student
from referee.cribbage.view import Phase, View

TOTAL = "total"
UNKNOWN_TAKE_BACK = 0.03  # charged for one whose first choice an older log did not keep
_UNSEEN_BLUNDER = 0.15  # the winning chance that a mistake which has yet to come up may cost
_LEVELLING = 2.0  # by how much levelling luck multiplies a game's cost, as measured on house bots


class JudgedGame(Struct, array_like=True):
    """What one bot's decisions in a game add to its totals."""

    bot: str
    number: int
    departures: list[Judgement]  # from champion's moves, without those that followed a hint
    decisions: dict[Part, int]
    unhinted: dict[Part, int]
    deals: int
    stop: Stage | None = None  # where a forfeit cut the game short
    is_forfeited: bool = False  # by this bot
    is_aided: bool = False  # by a hint or a take-back
    unknown_take_backs: int = 0
    levelling_luck: float = 0  # how far luck brought the game back towards level; 0 on average
    opponents_moves: int = 0  # if the opponent is named champion
    opponents_departures: int = 0
    log: str = ""
    round: tuple[str, int] = ("", 0)  # games on the same cards have the same


def stage_of(view: View) -> Stage:
    return max(view.scores), len(view.played) if view.starter else -1


def _kinds_of(judgement: Judgement) -> Iterator[str]:
    view = judgement.view
    yield TOTAL
    yield part_of(view)
    yield judgement.habit
    yield "discards" if view.phase is Phase.THROW else "plays"
    yield "as_dealer" if view.own_crib else "as_pone"


def _paired_error(ours: Mapping[Hashable, float], theirs: Mapping[Hashable, float]) -> float:
    """Return the standard error of a gap between two means. Luck on shared cards cancels out."""
    return standard_error([ours.get(each, 0) - theirs.get(each, 0) for each in {*ours, *theirs}])


class Totals:
    """The means over one bot's games. The round is the sample for each 95% interval."""

    def __init__(self, games: Sequence[JudgedGame]) -> None:
        self.games = games
        self.sample = GameSample([SampledGame(game.round, game.stop) for game in games])
        self.decisions: Counter[Part] = Counter()
        self.unhinted: Counter[Part] = Counter()
        for game in games:
            self.decisions.update(game.decisions)
            self.unhinted.update(game.unhinted)
        self.rounds = len({game.round for game in games})
        self._costs: dict[str, MeanCost] = defaultdict(lambda: MeanCost(self.sample))  # by kind
        self._pegs: dict[Hashable, float] = defaultdict(float)  # by round
        self._deals: Counter[Hashable] = Counter()
        for game, sampled in zip(games, self.sample.games, strict=True):
            self._add(game, sampled)
        if not any(game.is_aided for game in games):
            self._take_out_luck()

    def _add(self, game: JudgedGame, sampled: SampledGame) -> None:
        self._deals[game.round] += game.deals
        for each in game.departures:
            part = part_of(each.view)
            weight = self.decisions[part] / self.unhinted[part]  # it stands in for hinted moves
            self._pegs[game.round] += weight * each.counted_pegs
            for kind in _kinds_of(each):
                self._costs[kind].add(sampled, stage_of(each.view), weight * each.counted_cost)
        if game.unknown_take_backs:
            for kind in (TOTAL, Part.PLAY, "plays"):
                self._costs[kind].add(sampled, (0, 0), game.unknown_take_backs * UNKNOWN_TAKE_BACK)

    def _take_out_luck(self) -> None:
        """Allow for the luck that kept games close, since mistakes cost more in a close game."""
        for cost in self._costs.values():
            mean = cost.mean
            for game, sampled in zip(self.games, self.sample.games, strict=True):
                cost.add(sampled, (0, -1), -_LEVELLING * mean * game.levelling_luck)

    @property
    def has_every_part(self) -> bool:
        """Return whether each part of the game that came up has a move made with no hint."""
        return bool(self.decisions) and self.unhinted.keys() == self.decisions.keys()

    @property
    def is_known(self) -> bool:
        return bool(self.sample.finished) and self.has_every_part

    def cost(self, kind: str) -> float:
        return round(self._costs[kind].mean, 6)

    def cost_interval(self, kind: str) -> Interval | None:
        if self.rounds < 2:
            return None
        cost = self._costs[kind]
        low, high = skewed_interval(cost.mean, cost.residuals().values(), self._unseen)
        return round(low, 6), round(high, 6)

    def residuals(self) -> dict[Hashable, float]:
        return self._costs[TOTAL].residuals()

    @property
    def _unseen(self) -> float:
        """Return what one more bad mistake would add to the mean cost."""
        known_share = self.unhinted.total() / max(self.decisions.total(), 1)
        return _UNSEEN_BLUNDER / (max(self.sample.finished, 1) * (known_share or 1))

    @property
    def win_rate(self) -> float:
        """Return the win rate against champion, if that was the opponent."""
        return _as_chance(0.5 - self.cost(TOTAL))

    @property
    def win_rate_interval(self) -> Interval:
        least, most = self.cost_interval(TOTAL) or (-0.5, 0.5)
        return _as_chance(0.5 - most), _as_chance(0.5 - least)

    @property
    def pegs_a_deal(self) -> float:
        return round(sum(self._pegs.values()) / max(self._deals.total(), 1), 4)

    def _pegs_residuals(self) -> dict[Hashable, float]:
        mean = self.pegs_a_deal
        whole = max(self._deals.total(), 1)
        return {key: (self._pegs[key] - mean * deals) / whole for key, deals in self._deals.items()}

    @property
    def pegs_interval(self) -> Interval | None:
        if self.rounds < 2:
            return None
        low, high = skewed_interval(self.pegs_a_deal, self._pegs_residuals().values(), 0)
        return round(low, 4), round(high, 4)

    def lead_over(self, other: "Totals", in_pegs: bool = False) -> tuple[float, float] | None:
        """Return a lead in win rate or in pegs a deal, and half the width of its interval."""
        rounds = min(self.rounds, other.rounds)
        if rounds < 2 or not (self.is_known and other.is_known):
            return None
        if in_pegs:
            lead = other.pegs_a_deal - self.pegs_a_deal
            error = _paired_error(self._pegs_residuals(), other._pegs_residuals())
        else:
            lead = self.win_rate - other.win_rate
            error = _paired_error(self.residuals(), other.residuals())
            error = hypot(error, self._unseen, other._unseen)
        return lead, student(rounds - 1) * error

    def is_apart_from(self, other: "Totals", in_pegs: bool = False) -> bool:
        lead, half_width = self.lead_over(other, in_pegs) or (0, 0)
        return abs(lead) > half_width


def _as_chance(number: float) -> float:
    return round(min(max(number, 0.0), 1.0), 6)


def totals_by_bot(games: Sequence[JudgedGame]) -> dict[str, Totals]:
    by_bot = defaultdict(list)
    for game in games:
        by_bot[game.bot].append(game)
    return {bot: Totals(own) for bot, own in by_bot.items()}
