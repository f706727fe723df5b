"""Play a deal's cards, and try every option of each choice on the same hidden cards."""

from array import array
from collections.abc import Callable, Collection, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from bots.champion._training.learning import Inputs
from bots.champion.judgement import MoveChances
from bots.champion.model import TARGET, Array
from bots.champion.multiplayer.plays import MultiplayerPlays
from bots.champion.plays import Plays
from bots.champion.rollouts.player import Player
from bots.house.expert import Expert
from referee.cribbage.rules import Rules
from referee.fast import bits
from referee.fast.numbered import OneDeal
from referee.fast.seat_view import SeatView

_BATCH = 256  # lessons
_EXPERT = Expert()


class Lesson(NamedTuple):
    """One choice of cards, as the champion weighed it. The lists are by option."""

    seat: int
    rows: "list[array[float]]"  # the net's inputs: the position's first
    scale: float
    bases: list[float]
    wins: list[bool]
    endings: list[OneDeal]  # with every later card at its best


def dealt(hands: Sequence[bits.Cards], starter: int, extra: int, scores: Sequence[int]) -> OneDeal:
    """Return a deal of a game to 121, in which the last seat deals. Only three get the `extra`."""
    deal = OneDeal()
    players = len(hands)
    for seat, hand in enumerate(hands):
        deal.give(seat, hand)
    deal.deal(players, players - 1, bits.only(starter), bits.only(extra) if players == 3 else 0)
    deal.take_scores(at_scores(scores))
    return deal


def at_scores(scores: Sequence[int], seat: int = 0, hand: bits.Cards = 0) -> SeatView:
    """Return a seat's view before the throw of such a deal."""
    view = SeatView()
    view.players = len(scores)
    view.target = TARGET
    view.dealer = len(scores) - 1
    view.seat = view.turn = seat
    view.hand = hand
    view.scores = [*scores, 0, 0][:4]
    return view


def turns(deal: OneDeal) -> Iterator[SeatView]:
    """Yield the view of each seat on turn, until the deal is over. The caller makes the moves."""
    view = SeatView()
    deal.see(deal.turn(), view)
    while not view.is_over:
        yield view
        deal.see(deal.turn(), view)


def has_choice(view: SeatView) -> bool:
    return bool(view.legal & ~bits.of_rank(bits.rank(bits.lowest(view.legal))))


class Practice:
    """Plays cards with one net. `weigher` has the same weights as the `player`."""

    def __init__(self, weigher: Plays | MultiplayerPlays, player: Player) -> None:
        weigher.net.inputs = []
        self._weigher = weigher
        self._player = player
        self._found = MoveChances()

    def play(
        self,
        deal: OneDeal,
        noise: Array,
        experts: Collection[int] = (),
        note: Callable[[SeatView], None] | None = None,
    ) -> list[Lesson]:
        """Play a deal to its end, and return its choices.

        `noise` is in points, by turn and option. The seats of `experts` play as `expert` does.
        `note` is called after each choice is weighed.
        """
        weigher = self._weigher
        lessons = []
        for view in turns(deal):
            if view.seat in experts or not has_choice(view):
                deal.move(self._usual_move(view, experts))
                continue
            weigher.weigh(view, self._found)
            if note:
                note(view)
            size = self._found.size
            moves = self._found.moves[:size]
            wins = weigher.wins[:size]
            endings = [self._after(deal, move, experts) for move in moves]
            rows = weigher.net.inputs or []
            lessons.append(
                Lesson(view.seat, rows, weigher.scale, weigher.bases[:size], wins, endings)
            )
            merits = np.add(weigher.estimates[:size], weigher.scale * noise[view.played, :size])
            deal.move(moves[wins.index(True) if any(wins) else merits.argmax()])
        return lessons

    def _usual_move(self, view: SeatView, experts: Collection[int]) -> bits.Cards:
        if view.seat in experts and has_choice(view):
            return bits.only(bits.card_of(_EXPERT.play(view.as_view(Rules(view.players)))))
        return self._player.judge.best_move(view)

    def _after(self, deal: OneDeal, move: bits.Cards, experts: Collection[int]) -> OneDeal:
        trial = deal.copy()
        trial.move(move)
        if not experts:
            self._player.finish(trial)
        for view in turns(trial):
            trial.move(self._usual_move(view, experts))
        return trial


def noise_of(
    rng: Generator, shape: tuple[int, ...], heats: tuple[float, float], odd: float
) -> Array:
    """Return noise for the options of the last axis. A share of `odd` choices get the more heat."""
    heat = np.where(rng.random((*shape[:-1], 1)) < odd, heats[1], heats[0])
    noise: Array = heat * rng.gumbel(size=shape)
    return noise


def as_matrix(rows: "Sequence[array[float]]") -> Array:
    return np.frombuffer(b"".join(rows), np.float32).reshape(len(rows), -1)


def batches(rng: Generator, lessons: Sequence[Lesson]) -> Iterator[tuple[Inputs, Array]]:
    """Yield the lessons' inputs a batch at a time, with each option's place among all of them."""
    sizes = np.array([len(lesson.bases) for lesson in lessons])
    starts = sizes.cumsum() - sizes
    positions = as_matrix([lesson.rows[0] for lesson in lessons])
    options = as_matrix([row for lesson in lessons for row in lesson.rows[1:]])
    for some in np.array_split(rng.permutation(len(lessons)), len(lessons) // _BATCH + 1):
        owner, option = np.nonzero(np.arange(4) < sizes[some, None])
        places = starts[some][owner] + option
        yield Inputs(positions[some], options[places], owner), places
