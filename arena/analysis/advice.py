"""The moves of a position, best first, each with its reason."""

from collections.abc import Iterable, Mapping

from msgspec import Struct

from arena.analysis.explaining import Spell, explain, in_words
from arena.analysis.figures import hand_after
from arena.analysis.judge import AS_GOOD, evaluate
from arena.analysis.reasons import Reasoner
from referee.cribbage import Card, Move, Phase, View, play_points, without


class Throw(Struct):
    cards: list[str]
    keep: list[str]
    hand_least: int
    hand_mean: float
    hand_best: int
    crib_mean: float
    net_mean: float  # the hand, with one's own crib added or the other's taken away
    pegging: float  # the seat's mean pegs less the other's
    win_chance: float
    why: str


class Option(Struct):
    cards: list[str]
    points: int  # that it pegs
    win_chance: float
    why: str


class Adviser:
    """The advice on one position. `typed` has each card as it was given, perhaps with no suit."""

    def __init__(self, view: View, typed: Mapping[Card, str] = {}, spell: Spell = " ".join) -> None:
        self._view, self._typed, self._spell = view, typed, spell
        self._suitless = [card for card in view.hand if typed.get(card, card) != card]
        self._reasoner = Reasoner(view, self._suitless)
        chances = evaluate([view])[0]
        if self._suitless and view.phase is Phase.THROW:
            chances = {move: each.chance for move, each in self._reasoner.forecasts.items()}
        ranked = sorted(chances, key=lambda move: -chances[move])
        distinct = {tuple(self._as_typed(move)): move for move in reversed(ranked)}
        self._chances = {move: chances[move] for move in ranked if move in distinct.values()}

    def _as_typed(self, cards: Iterable[Card]) -> list[str]:
        return [self._typed.get(card, card) for card in cards]

    def _spelled(self, cards: Iterable[Card]) -> str:
        return self._spell(self._as_typed(cards))

    def why(self, move: Move) -> str:
        """The best move is set against the first that is worse, and any other against the best."""
        best, top = next(iter(self._chances.items()))
        worse = [each for each, chance in self._chances.items() if top - chance >= AS_GOOD]
        if move != best and move not in worse:
            return explain(self._view, best, move, 0, self._spelled)
        if not worse:
            return "Nothing is better, and the choice makes little or no difference."
        reason = self._reasoner.reason(best, worse[0] if move == best else move)
        return in_words(reason, self._spelled)

    def moves(self, most: int | None = None) -> list[Option]:
        view = self._view
        return [
            Option(
                cards=self._as_typed(move),
                points=play_points(view.pile + move) if view.starter else 0,
                win_chance=chance,
                why=self.why(move),
            )
            for move, chance in list(self._chances.items())[:most]
        ]

    def throws(self) -> list[Throw]:
        """With their figures, for a two-player hand."""
        view, throws = self._view, []
        for move, chance in self._chances.items():
            hand, forecast = hand_after(view, move, self._suitless), self._reasoner.forecasts[move]
            throw = Throw(
                cards=self._as_typed(move),
                keep=self._as_typed(without(view.hand, move)),
                hand_least=min(hand.shows),
                hand_mean=hand.mean,
                hand_best=hand.best,
                crib_mean=forecast.crib,
                net_mean=hand.mean + (forecast.crib if view.own_crib else -forecast.crib),
                pegging=forecast.pegging,
                win_chance=chance,
                why=self.why(move),
            )
            throws.append(throw)
        return throws
