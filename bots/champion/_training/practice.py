"""Deals of three or four, in which the champion tries every card. The last seat deals."""

from array import array
from collections.abc import Collection
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from bots.champion._training.lessons import Lesson, Practice, at_scores, dealt, noise_of
from bots.champion._training.selfplay import sets_of
from bots.champion.judge import Judge
from bots.champion.judgement import MoveChances
from bots.champion.model import TARGET, Array
from bots.champion.multiplayer.model import MultiplayerModel
from bots.champion.multiplayer.plays import MultiplayerPlays
from bots.champion.multiplayer.stakes import Stakes
from bots.champion.multiplayer.throws import MultiplayerThrows
from bots.champion.positions import Position
from bots.champion.rollouts.player import Player
from bots.kit import DECK, show_points
from referee.fast import bits
from referee.fast.numbered import OneDeal
from referee.fast.seat_view import SeatView

_EXPERTS = 0.8  # the chance that another side plays its cards as `expert` does, in company
_HEATS = (0.1, 1.2)
_ODD = 0.15
_FOR_BELIEF = 4000  # sightings of each pass


class Sighting(NamedTuple):
    """What was believed of another seat at some choice, and what it really held."""

    rows: list[int]  # with `cells`, as `belief.Beliefs` has them
    cells: list[int]
    shares: list[float]
    held: list[int]  # copies of each rank


class DealResult(NamedTuple):
    """What one deal came to. The lists are by seat."""

    is_usual: bool  # far from the end, and so played to its last card
    thrown: list[int]  # ranks
    pegged: list[int]  # with heels
    shows: list[int]
    crib: int


def _some_needs(rng: Generator, deals: int, sides: int) -> Array:
    """Return needs as games pass through them, with more than their share of close endings."""
    made = rng.uniform(0, TARGET, (deals, 1))
    needs = np.abs(TARGET - made + rng.normal(0, 3 + 0.08 * made, (deals, sides)))
    late = rng.random(deals) < 0.3
    needs[late] = rng.uniform(0, 27, (late.sum(), sides))
    return np.ceil(needs).clip(1, TARGET).astype(np.intp)


def judge_of(model: MultiplayerModel) -> Judge:
    return Judge(model.exact, None, lambda players: model)


class Pass:
    """Plays some deals with one model, and keeps all that they teach."""

    def __init__(self, model: MultiplayerModel, rng: Generator) -> None:
        self._model = model
        self._rng = rng
        self._throws = MultiplayerThrows(model)
        self._throws.net.inputs = []
        self._plays = MultiplayerPlays(model)
        self._practice = Practice(self._plays, Player(judge_of(model)))
        self._at = Position(model.exact)
        self._from_show = Stakes(model.from_show, self._at)
        self.lessons: list[Lesson] = []
        self.sightings: list[Sighting] = []
        self.totals: list[DealResult] = []
        self.throw_rows: list[list[array[float]]] = []  # the position, and the throw that was made
        self.throw_targets: list[float] = []  # what the play added to it, in units of its scale

    def play(self, deals: int, in_company: bool) -> None:
        rng = self._rng
        players = self._model.players
        sides = self._model.sides
        for needs in _some_needs(rng, deals, sides).tolist():
            is_expert = rng.random(sides) < _EXPERTS * in_company
            is_expert[rng.integers(sides)] = False
            scores = [TARGET - needs[seat % sides] for seat in range(players)]
            self._play_deal(scores, [seat for seat in range(players) if is_expert[seat % sides]])

    def _play_deal(self, scores: list[int], experts: Collection[int]) -> None:
        players = len(scores)
        deck = self._rng.permutation(52)
        hands = sets_of(deck[: 5 * players].reshape(players, 5)).tolist()
        extra, starter = deck[-2:].tolist()
        deal = dealt(hands, starter, extra, scores)
        throws, shows, bases, scales = zip(
            *(self._throw(deal, starter) for _ in hands), strict=True
        )
        noise = noise_of(self._rng, (16, 4), _HEATS, _ODD)
        lessons = self._practice.play(deal, noise, experts, lambda view: self._sight(deal, view))
        self.lessons += [lesson for lesson in lessons if not any(lesson.wins)]

        pegged = [deal.pegged(seat) for seat in range(players)]
        for seat in range(players):
            outcome = self._chance_at_the_show(scores, pegged, seat, shows[seat])
            self.throw_targets.append((outcome - bases[seat]) / scales[seat])
        crib = [DECK[card] for card in (*throws, extra)][:4]
        ranks = [bits.rank(card) for card in throws]
        crib_points = show_points(crib, DECK[starter], crib=True)
        self.totals.append(
            DealResult(max(scores) < TARGET - 28, ranks, pegged, list(shows), crib_points)
        )

    def _throw(self, deal: OneDeal, starter: int) -> tuple[int, int, float, float]:
        """Make the throw that is due.

        Return it, the show that it leaves, the chance with that show and a usual play, and a scale.
        """
        throws = self._throws
        view = SeatView()
        found = MoveChances()
        deal.see(deal.turn(), view)
        throws.weigh(view, found)
        noise = noise_of(self._rng, (5,), _HEATS, _ODD)
        taken = int(np.argmax(throws.estimates + throws.scale * noise))
        position, *options = throws.net.inputs or []
        self.throw_rows.append([position, options[taken]])
        move = found.moves[taken]
        deal.move(move)
        show = show_points(bits.names_of(view.hand ^ move), DECK[starter])
        return bits.lowest(move), show, throws.by_show[show], throws.scale

    def _chance_at_the_show(
        self, scores: list[int], pegged: list[int], seat: int, show: int
    ) -> float:
        sides = self._model.sides
        needs = [TARGET - scores[side] - sum(pegged[side::sides]) for side in range(sides)]
        own, *rivals = (needs[(seat + side) % sides] for side in range(sides))
        self._at.read_scores(at_scores(scores, seat))
        self._from_show.against(rivals[0], rivals[-1])
        return self._from_show.chance(show, own)

    def _sight(self, deal: OneDeal, view: SeatView) -> None:
        beliefs = self._plays.beliefs
        other = SeatView()
        for place in range(1, view.players if len(self.sightings) < _FOR_BELIEF else 0):
            beliefs.infer(place)
            deal.see((view.seat + place) % view.players, other)
            held = [bits.size_of(other.hand & bits.of_rank(rank)) for rank in range(13)]
            self.sightings.append(
                Sighting(beliefs.rows, beliefs.cells, beliefs.shares[place], held)
            )
