"""Rank the moves of a position, and give each its reason."""

from collections.abc import Iterable, Mapping
from functools import cached_property
from statistics import fmean
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from arena.analysis.champion import evaluate, roll_out, skunks_after
from arena.analysis.explaining import FormatCards, ReasonStyle, Wording
from arena.analysis.judge import Judgement, Sample, as_good_within, glance, rolled_out, seed_of
from arena.analysis.play_reasons import Both
from arena.analysis.race import race_of
from arena.analysis.reasons import explained, with_chance
from arena.analysis.throw_reasons import ThrowReasons
from referee.cribbage.cards import Card, Move, without
from referee.cribbage.rules import SKUNK_MARGIN
from referee.cribbage.scoring import play_points
from referee.cribbage.view import Phase, View

_SKUNK_RIVALS = 4  # of champion's best moves, which are weighed for skunks
_SKUNK_WORLDS = 400
_LOPSIDED = 0.1  # a winning chance this near to 0 or 1
_SKUNK_GAP = 0.02  # that decides between moves which win as often


class Throw(Struct):
    """A throw from a two-player hand, with its figures."""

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


class AdvisedMove(Struct):
    """Any move but a two-player throw, with its figures."""

    cards: list[str]
    points: int  # that it pegs
    win_chance: float
    skunk_chance: float
    skunked_chance: float
    why: str


class Hint(Struct):
    """The best move's reason, and the first few moves with their winning chances."""

    moves: list[tuple[Move, float]]
    why: str


class _Skunks(NamedTuple):
    """The chance of a skunk each way, after one move in each world."""

    given: list[float]
    taken: list[float]


class Adviser:
    """Advises on one position. `typed` has each card as it was given, perhaps with no suit."""

    def __init__(
        self,
        view: View,
        typed: Mapping[Card, str] = {},
        format_cards: FormatCards = " ".join,
        against_champion: bool = False,
    ) -> None:
        self._view = view
        self._typed = typed
        self._against_champion = against_champion
        self._style = ReasonStyle(lambda cards: format_cards(self._as_typed(cards)), to_person=True)
        suitless = [card for card in view.hand if typed.get(card, card) != card]
        self._throws = ThrowReasons(view, suitless) if view.phase is Phase.THROW else None
        (self._quick,) = evaluate([view])
        self._judged: dict[Move, Judgement] = {}
        self._explained: dict[Move, Judgement] = {}
        self._skunks: dict[Move, _Skunks] = {}

    def _as_typed(self, cards: Iterable[Card]) -> list[str]:
        return [self._typed.get(card, card) for card in cards]

    def _judge(self, move: Move) -> Judgement:
        if move not in self._judged:
            self._judged[move] = rolled_out(glance(self._view, move, self._against_champion))
        return self._judged[move]

    def chance_after(self, move: Move) -> float:
        return round(with_chance(self._judge(move)).chance, 7)

    @cached_property
    def ranked(self) -> list[Move]:
        """Return the moves by winning chance. A skunk may decide the first."""
        distinct = {tuple(self._as_typed(move)): move for move in reversed(self._quick)}
        moves = [move for move in self._quick if move in distinct.values()]
        moves.sort(key=lambda move: (move != self._best_for_skunks, self._judge(move).cost))
        return moves

    def _is_level(self, move: Move) -> bool:
        return abs(self._judge(move).cost) < as_good_within(self._view)

    @cached_property
    def _best_for_skunks(self) -> Move | None:
        """Return the best of the moves that win as often, if a skunk is at stake between them."""
        view = self._view
        is_lopsided = not _LOPSIDED < max(self._quick.values()) < 1 - _LOPSIDED
        if not is_lopsided or view.rules.target - min(view.scores) <= SKUNK_MARGIN:
            return None
        rivals = [move for move in list(self._quick)[:_SKUNK_RIVALS] if self._is_level(move)]
        return max(rivals, key=lambda move: self._skunk_gap(move, rivals[0]))

    def _skunks_after(self, move: Move) -> _Skunks:
        if move not in self._skunks:
            view = self._view
            seed = seed_of(view, "skunks")
            found = roll_out(view, [move], _SKUNK_WORLDS, seed, self._against_champion)
            self._skunks[move] = _Skunks(*(each[0].tolist() for each in skunks_after(view, found)))
        return self._skunks[move]

    def _skunk_chances(self, move: Move) -> tuple[float, float]:
        """Return the chances of a skunk for and against, which are parts of winning and losing."""
        given, taken = map(fmean, self._skunks_after(move))
        win_chance = self.chance_after(move)
        return min(given, win_chance), min(taken, 1 - win_chance)

    def _skunk_gap(self, best: Move, other: Move) -> float:
        """Return what a move gains in skunks over another, or 0 unless that is large and sure."""
        if best == other:
            return 0.0
        worlds = zip(*self._skunks_after(best), *self._skunks_after(other), strict=True)
        gains = [(given - taken) - (given2 - taken2) for given, taken, given2, taken2 in worlds]
        sample = Sample(gains, len(gains))
        return sample.mean if sample.mean > max(_SKUNK_GAP, 3 * sample.error) else 0.0

    def _by_skunks(self, move: Move) -> Judgement | None:
        """Judge a move that wins as often as the best, if it throws away a skunk."""
        best = self._best_for_skunks if self._is_level(move) else None
        if not (best and (gap := self._skunk_gap(best, move))):
            return None
        view = self._view
        skunks, skunked = map(Both, self._skunk_chances(best), self._skunk_chances(move))
        reaches = None
        if self._throws:
            needs = view.rules.target - SKUNK_MARGIN - view.scores[view.seat]
            reaches = Both(*(self._throws.hand_after(each).reaches(needs) for each in (best, move)))
        why = Wording(view, race_of(view), best, move, self._style).of_skunk(
            skunks, skunked, reaches
        )
        return replace(self._judge(move), best=best, cost=0, skunk_cost=gap, why=why)

    def judge(self, move: Move) -> Judgement:
        """Judge a move, with skunks in mind. It may lack a reason."""
        return self._by_skunks(move) or self._judge(move)

    def _explain(self, move: Move) -> Judgement:
        if move not in self._explained:
            found = self.judge(move)
            self._explained[move] = (
                found if found.why else explained(found, self._style, self._throws)
            )
        return self._explained[move]

    def verdict(self, move: Move) -> Judgement:
        """Judge a move and explain it. The best move is explained against the first mistake."""
        if self._judge(move).cost <= -as_good_within(self._view) or self.judge(move).is_mistake:
            return self._explain(move)
        best, *others = self.ranked
        if move != best:
            return self._explain(move)
        # Weighing every move for skunks would take too long.
        mistakes = [each for each in others[: _SKUNK_RIVALS - 1] if self.judge(each).is_mistake]
        mistakes += [each for each in others if self._judge(each).is_mistake]
        why = "Nothing is better, and the choice makes little difference."
        return replace(self._judge(move), why=self._explain(mistakes[0]).why if mistakes else why)

    def hint(self, most: int) -> Hint:
        moves = self.ranked[:most]
        return Hint([(move, self.chance_after(move)) for move in moves], self.verdict(moves[0]).why)

    def moves(self) -> list[AdvisedMove]:
        view = self._view
        return [
            AdvisedMove(
                self._as_typed(move),
                play_points(view.pile + move) if view.starter else 0,
                self.chance_after(move),
                *self._skunk_chances(move),
                self.verdict(move).why,
            )
            for move in self.ranked
        ]

    def throws(self) -> list[Throw]:
        """List the throws of a two-player hand."""
        assert self._throws
        view = self._view
        throws = []
        for move in self.ranked:
            hand = self._throws.hand_after(move)
            forecast = self._throws.forecasts[move]
            skunk_chance, skunked_chance = self._skunk_chances(move)
            throw = Throw(
                cards=self._as_typed(move),
                keep=self._as_typed(without(view.hand, move)),
                hand_least=min(hand.shows),
                hand_mean=hand.mean,
                hand_best=hand.best,
                crib_mean=forecast.crib,
                net_mean=hand.mean + (forecast.crib if view.own_crib else -forecast.crib),
                pegging=forecast.pegging,
                win_chance=self.chance_after(move),
                skunk_chance=skunk_chance,
                skunked_chance=skunked_chance,
                why=self.verdict(move).why,
            )
            throws.append(throw)
        return throws
