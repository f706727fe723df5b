"""This module estimates a bot's win rate against champion from its decisions.

That win rate is a half, less the winning chance that the bot's moves give away in a game, where
each is set against champion's own move and both are played on by champion.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import pairwise
from math import hypot

from msgspec import Struct

from arena.analysis.rated_games import RatedGame
from arena.analysis.rollout_costs import Part, was_dropped
from arena.stats import (
    FINISHED,
    FaultRow,
    Finding,
    GameSample,
    Interval,
    MeanCost,
    Row,
    RunProgress,
    SampledGame,
    Tally,
    bot_caveats,
    bots_out,
    headline,
    lead_of,
    skewed_interval,
    standard_error,
    student,
    summarise,
)
from arena.store import LogFile

_UNSEEN_BLUNDER = 0.15  # the winning chance that a mistake which has yet to come up may cost
_UNKNOWN_TAKE_BACK = 0.03  # charged for one whose first choice an older log did not keep
_LEVELLING = 2.0  # by how much levelling luck multiplies a game's cost, as measured on house bots


class Rating(Struct):
    """This is one bot's rating.

    Its costs are in winning chance, and add up to a half less `win_rate`.
    """

    bot: str
    win_rate: float
    win_rate_ci: Interval
    games: int
    forfeits: int
    won: float | None  # the share that it really won, of the games with no move taken back
    won_ci: Interval | None
    costs: dict[Part, float]
    costs_ci: dict[Part, Interval]
    decisions: int
    hinted: int  # of those decisions, which are left out
    numbers: dict[str, float]
    apart_from_next: bool | None = None


class Ratings(Struct):
    """This is what `arena rate --json` prints."""

    headline: str
    games: int
    ratings: list[Rating]  # best first
    faults: list[FaultRow]
    warnings: list[str]


def _unknown_take_backs(game: RatedGame) -> int:
    return 0 if game.record.first_choices else game.record.taken_back


def _round_of(game: RatedGame) -> Hashable:
    return game.log.header.cards or game.log.path, game.record.round


class CostEstimate:
    """This estimates what one bot gives away a game, in all and in each part."""

    def __init__(self, games: Sequence[RatedGame]) -> None:
        self._games = [game for game in games if not game.record.conceded]
        sampled = [SampledGame(_round_of(game), game.costs.stop) for game in self._games]
        self._sample = GameSample(sampled)
        moves = [move for game in self._games for move in game.costs.moves]
        self.decisions = Counter(move.part for move in moves)
        self.unhinted = Counter(move.part for move in moves if not move.hinted)
        self.total = MeanCost(self._sample)
        self.parts = {part: MeanCost(self._sample) for part in Part}
        if self.is_known:
            self._add_costs()

    @property
    def is_known(self) -> bool:
        """Return whether a game was finished, and each part has a move made with no hint."""
        return bool(self._sample.finished) and self.unhinted.keys() == self.decisions.keys()

    def _add_costs(self) -> None:
        for game, sampled in zip(self._games, self._sample.games, strict=True):
            for move in game.costs.moves:
                if move.cost and not move.hinted:  # the others stand in for those with a hint
                    cost = move.cost * self.decisions[move.part] / self.unhinted[move.part]
                    self._add(sampled, move.stage, move.part, cost)
            self._add(sampled, (0, 0), Part.PLAY, _unknown_take_backs(game) * _UNKNOWN_TAKE_BACK)
        if not any(game.record.taken_back or game.record.hinted for game in self._games):
            self._take_out_luck()

    def _take_out_luck(self) -> None:
        """Allow for the luck that kept games close, since mistakes cost more in a close game."""
        means = {part: cost.mean for part, cost in self.parts.items()}
        for game, sampled in zip(self._games, self._sample.games, strict=True):
            for part, mean in means.items():
                self._add(sampled, (0, -1), part, -_LEVELLING * mean * game.costs.levelling_luck)

    def _add(self, game: SampledGame, stage: tuple[int, int], part: Part, cost: float) -> None:
        self.total.add(game, stage, cost)
        self.parts[part].add(game, stage, cost)

    @property
    def win_rate(self) -> float:
        return _as_chance(0.5 - self.total.mean)

    @property
    def unseen(self) -> float:
        """Return what one more bad mistake would add to the mean cost."""
        known_share = self.unhinted.total() / max(self.decisions.total(), 1)
        return _UNSEEN_BLUNDER / (self._sample.finished * (known_share or 1))

    def cost_interval(self, cost: MeanCost) -> Interval:
        residuals = cost.residuals().values()
        if len(residuals) < 2:
            return -0.5, max(cost.mean, 0.5)
        low, high = skewed_interval(cost.mean, residuals, self.unseen)
        return round(low, 6), round(high, 6)

    @property
    def win_rate_interval(self) -> Interval:
        least, most = self.cost_interval(self.total)
        return _as_chance(0.5 - most), _as_chance(0.5 - least)

    def is_apart_from(self, other: "CostEstimate", widening: float = 1) -> bool:
        """Return whether the gap's 95% interval leaves out 0. Luck on shared cards cancels out."""
        if not (self.is_known and other.is_known):
            return False
        ours = self.total.residuals()
        theirs = other.total.residuals()
        if (rounds := min(len(ours), len(theirs))) < 2:
            return False
        gaps = [ours.get(each, 0) - theirs.get(each, 0) for each in ours.keys() | theirs.keys()]
        error = hypot(standard_error(gaps), self.unseen, other.unseen)
        return abs(self.win_rate - other.win_rate) > widening * student(rounds - 1) * error


def _as_chance(number: float) -> float:
    return round(min(max(number, 0.0), 1.0), 6)


def _tallies(games: Iterable[RatedGame]) -> list[Tally]:
    """Count the games that a standings would count."""
    tallies: dict[LogFile, Tally] = {}
    for game in games:
        if not (game.record.taken_back or was_dropped(game.record)):
            if game.log not in tallies:
                tallies[game.log] = Tally(game.log.path, game.log.header)
            tallies[game.log].add(game.record)
    for tally in tallies.values():
        tally.flush()
    return list(tallies.values())


def _rating(bot: str, games: Sequence[RatedGame], estimate: CostEstimate) -> Rating:
    rows: list[Row] = summarise(_tallies(games)).standings
    row = next((row for row in rows if row.bot == bot), None)
    parts = estimate.parts if estimate.is_known else {}
    return Rating(
        bot=bot,
        win_rate=estimate.win_rate if estimate.is_known else 0.0,
        win_rate_ci=estimate.win_rate_interval if estimate.is_known else (0.0, 1.0),
        games=sum(not was_dropped(game.record) for game in games),
        forfeits=row.forfeits if row else 0,
        won=row.win_rate if row else None,
        won_ci=row.win_rate_ci if row else None,
        costs={part: round(cost.mean, 6) for part, cost in parts.items()},
        costs_ci={part: estimate.cost_interval(cost) for part, cost in parts.items()},
        decisions=estimate.decisions.total(),
        hinted=estimate.decisions.total() - estimate.unhinted.total(),
        numbers=row.numbers if row else {},
    )


def _caveats(rating: Rating, games: Sequence[RatedGame]) -> Iterator[str]:
    bot = rating.bot
    if not rating.costs:
        why = "every move in some part of the game came after a hint"
        yield f"There is no rating for {bot}: {why if rating.hinted else 'no game was finished'}."
    elif rating.forfeits:
        yield (
            f"{bot} forfeited {rating.forfeits:,} of {rating.games:,} games. Its rating is what it"
            " would have won had it made the worst legal move each time, and played on."
        )
    if rating.hinted and rating.costs:
        yield (
            f"{rating.hinted:,} of {rating.decisions:,} moves came after a hint."
            " They are set apart, and the other moves stand in for them."
        )
    if unknown := sum(map(_unknown_take_backs, games)):
        yield (
            f"An earlier version did not keep the moves that were taken back, so each of the"
            f" {unknown:,} is charged {100 * _UNKNOWN_TAKE_BACK:g} points of winning chance."
        )
    if len({game.log.header.rules.target for game in games}) > 1:
        yield f"Games to different targets are rated together, for {bot}."


def _finding(ratings: Sequence[Rating]) -> Finding | None:
    if not ratings:
        return None
    top = ratings[0]
    if not top.costs:
        return Finding("No game can be rated", "no game can be rated yet")
    if len(ratings) == 1:
        low, high = top.win_rate_ci
        words = f"{top.bot}: rated {top.win_rate:.1%} against champion ({low:.1%} to {high:.1%})"
        finding = Finding(words, f"{words} so far")
    else:
        finding = lead_of(top.bot, bool(top.apart_from_next), "is rated highest")
    forfeits = f"; it forfeited {top.forfeits:,} of {top.games:,} games" if top.forfeits else ""
    return Finding(finding.final + forfeits, finding.so_far + forfeits)


def rate(
    games: Sequence[RatedGame], warnings: Iterable[str] = (), extent: RunProgress = FINISHED
) -> Ratings:
    """Rate and rank the bots of these games."""
    by_bot: dict[str, list[RatedGame]] = defaultdict(list)
    for game in games:
        by_bot[game.bot].append(game)
    estimates = {bot: CostEstimate(own) for bot, own in by_bot.items()}
    ratings = [_rating(bot, own, estimates[bot]) for bot, own in by_bot.items()]
    ratings.sort(key=lambda each: (not each.costs, -each.win_rate, each.forfeits))
    for rating, below in pairwise(ratings):
        rating.apart_from_next = estimates[rating.bot].is_apart_from(estimates[below.bot])
    tallies = _tallies(games)
    caveats = [each for rating in ratings for each in _caveats(rating, by_bot[rating.bot])]
    return Ratings(
        headline=headline(_finding(ratings), extent, bots_out(tallies)),
        games=sum(rating.games for rating in ratings),
        ratings=ratings,
        faults=summarise(tallies).faults,
        warnings=[*caveats, *bot_caveats(tallies), *warnings],
    )
