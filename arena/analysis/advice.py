"""This module ranks the moves of a position, and gives each its reason."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from itertools import accumulate
from math import sqrt
from statistics import fmean
from typing import NamedTuple

from msgspec import Struct

from arena.analysis.evidence import THOROUGH, Effort
from arena.analysis.explaining import FormatCards, ReasonStyle, Wording
from arena.analysis.judge import as_good_within, evaluate, roll_out, skunks_after
from arena.analysis.play_reasons import Both
from arena.analysis.throw_reasons import ThrowReasons
from arena.analysis.verdicts import COSTLY, Verdict, verdict_on
from referee.cribbage import SKUNK_MARGIN, Card, Move, Phase, View, play_points, without

_SKUNK_RIVALS = 4  # of champion's best moves, which are weighed for skunks
_LOPSIDED = 0.1  # a winning chance this near to 0 or 1
_WIDE = 0.03  # of the mark, in a winning chance
_SKUNK_GAP = 0.02  # that decides between moves which win as often
_COSTLY_SKUNK_GAP = 0.05


class Throw(Struct):
    """This is a throw from a two-player hand, with its figures."""

    cards: list[str]
    keep: list[str]
    hand_least: int
    hand_mean: float
    hand_best: int
    crib_mean: float
    net_mean: float  # the hand, with one's own crib added or the other's taken away
    pegging: float  # the seat's mean pegs less the other's
    win_chance: float
    skunk_chance: float
    skunked_chance: float
    why: str


class Option(Struct):
    """This is any move but a two-player throw, with its figures."""

    cards: list[str]
    points: int  # that it pegs
    win_chance: float
    skunk_chance: float
    skunked_chance: float
    why: str


class Hint(Struct):
    """A `Hint` holds the best move's reason, and the first few moves with their winning chances."""

    moves: list[tuple[Move, float]]
    why: str


class _PlayedOut(NamedTuple):
    """This holds the chances of a win, and of a skunk each way, after one move in each world."""

    wins: list[float]
    given: list[float]
    taken: list[float]


def _variance(values: Sequence[float]) -> float:
    mean = fmean(values)
    return fmean([(each - mean) ** 2 for each in values])


class Adviser:
    """An `Adviser` advises on one position.

    `typed` has each card as given, perhaps with no suit.
    """

    def __init__(
        self,
        view: View,
        typed: Mapping[Card, str] = {},
        format_cards: FormatCards = " ".join,
        effort: Effort = THOROUGH,
    ) -> None:
        self._view = view
        self._typed = typed
        self._effort = effort
        self._style = ReasonStyle(lambda cards: format_cards(self._as_typed(cards)), to_person=True)
        suitless = [card for card in view.hand if typed.get(card, card) != card]
        self._throws = ThrowReasons(view, suitless) if view.phase is Phase.THROW else None
        (self._chances,) = evaluate([view])
        if suitless and self._throws:
            self._chances = {move: self._throws.forecasts[move].chance for move in self._chances}
        self._chances = {move: round(chance, 7) for move, chance in self._chances.items()}
        self._played_out: dict[Move, _PlayedOut] = {}
        self._verdicts: dict[Move, Verdict] = {}

    def _as_typed(self, cards: Iterable[Card]) -> list[str]:
        return [self._typed.get(card, card) for card in cards]

    @cached_property
    def ranked(self) -> list[Move]:
        """Return the moves by winning chance.

        Of those that win as often, a skunk may decide the first.
        """
        by_chance = sorted(self._chances, key=lambda move: -self._chances[move])
        distinct = {tuple(self._as_typed(move)): move for move in reversed(by_chance)}
        ranked = [move for move in by_chance if move in distinct.values()]
        rivals = [move for move in ranked[:_SKUNK_RIVALS] if self._is_level(ranked[0], move)]
        if len(rivals) > 1 and self._is_skunk_at_stake:
            self._play_out(rivals)
            first = max(rivals, key=lambda move: self._skunk_gap(move, ranked[0]))
            ranked.sort(key=lambda move: move != first)
        return ranked

    def _is_level(self, best: Move, move: Move) -> bool:
        return self._chances[best] - self._chances[move] < as_good_within(self._view)

    @cached_property
    def _is_skunk_at_stake(self) -> bool:
        is_lopsided = not _LOPSIDED < max(self._chances.values()) < 1 - _LOPSIDED
        return is_lopsided and self._view.rules.target - min(self._view.scores) > SKUNK_MARGIN

    def _play_out(self, moves: Sequence[Move]) -> None:
        if new := [move for move in moves if move not in self._played_out]:
            found = roll_out(self._view, new, self._effort.chance_worlds, "0", self._effort.tries)
            figures = (each.tolist() for each in (found.chances, *skunks_after(self._view, found)))
            self._played_out |= dict(zip(new, map(_PlayedOut, *figures), strict=True))

    def _win_chances(self, moves: Sequence[Move]) -> dict[Move, float]:
        """Return champion's chances for these moves, or the roll-outs' if they differ widely."""
        self._play_out(moves)
        wins = [self._played_out[move].wins for move in moves]
        champions = [self._chances[move] for move in moves]
        is_wide = any(
            abs(fmean(each) - chance) > _WIDE + 3 * sqrt(_variance(each) / len(each))
            for each, chance in zip(wins, champions, strict=True)
        )
        chances = accumulate(map(fmean, wins), min) if is_wide else champions
        return dict(zip(moves, chances, strict=True))

    def _skunk_chances(self, move: Move, win_chance: float) -> tuple[float, float]:
        """Return the chances of a skunk for and against, which are parts of winning and losing."""
        _, given, taken = map(fmean, self._played_out[move])
        return min(given, win_chance), min(taken, 1 - win_chance)

    def _skunk_gap(self, best: Move, other: Move) -> float:
        """Return what a move gains in skunks over another, or 0 unless that is large and sure."""
        worlds = zip(*self._played_out[best][1:], *self._played_out[other][1:], strict=True)
        gains = [(given - taken) - (given2 - taken2) for given, taken, given2, taken2 in worlds]
        error = sqrt(_variance(gains) / len(gains))
        return fmean(gains) if fmean(gains) > max(_SKUNK_GAP, 3 * error) else 0.0

    def _verdict_by_skunks(self, best: Move, move: Move) -> Verdict | None:
        self._play_out([best, move])
        if not (gap := self._skunk_gap(best, move)):
            return None
        both = (self._skunk_chances(each, self._chances[each]) for each in (best, move))
        skunks, skunked = map(Both, *both)
        reaches = None
        if self._throws:
            needs = self._view.rules.target - SKUNK_MARGIN - self._view.scores[self._view.seat]
            reaches = Both(*(self._throws.hand_after(each).reaches(needs) for each in (best, move)))
        why = Wording(self._view, best, move, self._style).of_skunk(skunks, skunked, reaches)
        return Verdict(move, best, 0, why, gap >= _COSTLY_SKUNK_GAP, gap)

    def _against_best(self, move: Move) -> Verdict:
        if move not in self._verdicts:
            best = self.ranked[0]
            is_for_skunks = self._is_level(best, move) and self._is_skunk_at_stake
            by_skunks = self._verdict_by_skunks(best, move) if is_for_skunks else None
            gap = self._chances[best] - self._chances[move]
            self._verdicts[move] = by_skunks or verdict_on(
                self._view, best, move, gap, self._style, self._effort, self._throws
            )
        return self._verdicts[move]

    def verdict(self, move: Move) -> Verdict:
        """Judge a move against the best, and the best against the first that is a mistake."""
        best, *others = self.ranked
        if move != best:
            return self._against_best(move)
        if self._is_skunk_at_stake:  # weighing every move for skunks would take too long
            others = [
                m
                for n, m in enumerate(others)
                if n < _SKUNK_RIVALS - 1 or not self._is_level(best, m)
            ]
        for other in others:
            if (verdict := self._against_best(other)).is_mistake:
                return Verdict(best, best, 0, verdict.why, played_out=verdict.played_out)
        return Verdict(best, best, 0, "Nothing is better, and the choice makes little difference.")

    def is_mistake(self, move: Move) -> bool:
        return move != self.ranked[0] and self._against_best(move).is_mistake

    def may_be_costly(self, move: Move) -> bool:
        """Return, with no roll-out, whether a move could be found costly."""
        return (
            self._is_skunk_at_stake or max(self._chances.values()) - self._chances[move] >= COSTLY
        )

    def hint(self, most: int) -> Hint:
        """Return a hint.

        Its chances are checked only if the roll-outs for its reason disagree with them.
        """
        moves = self.ranked[:most]
        verdict = self.verdict(moves[0])
        chances = {move: self._chances[move] for move in moves}
        if (
            verdict.played_out is not None
            and abs(verdict.played_out - chances[moves[0]]) > 2 * _WIDE
        ):
            chances = self._win_chances(moves)
        return Hint(list(chances.items()), verdict.why)

    def moves(self) -> list[Option]:
        view = self._view
        return [
            Option(
                self._as_typed(move),
                play_points(view.pile + move) if view.starter else 0,
                chance,
                *self._skunk_chances(move, chance),
                self.verdict(move).why,
            )
            for move, chance in self._win_chances(self.ranked).items()
        ]

    def throws(self) -> list[Throw]:
        """List the throws of a two-player hand."""
        assert self._throws
        self._play_out(self.ranked)
        view = self._view
        throws = []
        for move in self.ranked:
            hand = self._throws.hand_after(move)
            forecast = self._throws.forecasts[move]
            skunk_chance, skunked_chance = self._skunk_chances(move, self._chances[move])
            throw = Throw(
                cards=self._as_typed(move),
                keep=self._as_typed(without(view.hand, move)),
                hand_least=min(hand.shows),
                hand_mean=hand.mean,
                hand_best=hand.best,
                crib_mean=forecast.crib,
                net_mean=hand.mean + (forecast.crib if view.own_crib else -forecast.crib),
                pegging=forecast.pegging,
                win_chance=self._chances[move],
                skunk_chance=skunk_chance,
                skunked_chance=skunked_chance,
                why=self.verdict(move).why,
            )
            throws.append(throw)
        return throws
