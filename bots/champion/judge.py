"""Weigh any view by the method that suits it, and choose a move."""

from collections.abc import Callable, Mapping

from bots.champion.judgement import MoveChances
from bots.champion.model import TARGET, Array, Model
from bots.champion.multiplayer.model import MultiplayerModel
from bots.champion.multiplayer.plays import MultiplayerPlays
from bots.champion.multiplayer.throws import MultiplayerThrows
from bots.champion.plays import Plays
from bots.champion.search.tree import Search
from bots.champion.throws import Throws
from bots.kit.views import read_request
from referee.cribbage.cards import Move
from referee.cribbage.rules import KEPT, SKUNK_MARGIN
from referee.cribbage.view import View
from referee.fast import bits
from referee.fast.seat_view import SeatView

_DECIDED = 0.03  # a chance this near to 0 or 1
_FOR_POINTS = 0.02  # the weight that points then get


class Judge:
    """The champion's judgement, for one thread at a time. Without `habits` it does not search.

    In a game that is all but decided every move looks alike, and a skunk may still be at stake.
    There the moves are also weighed as in a level game, which tips their order by about 0.04% a
    point. That is no part of a chance.
    """

    def __init__(
        self,
        model: Model,
        habits: Mapping[str, Array] | None,
        multiplayer: Callable[[int], MultiplayerModel],
        remember: bool = False,
    ) -> None:
        self.throws = Throws(model)
        self._plays = Plays(model)
        self.search = None if habits is None else Search(model, habits, remember)
        self._multiplayer = multiplayer
        self._by_players: dict[int, tuple[MultiplayerThrows, MultiplayerPlays]] = {}
        self._players = 0  # of the multiplayer parts that are in use
        self._view = SeatView()
        self._found = MoveChances()
        self._level = MoveChances()

    def prepare(self, players: int) -> None:
        """Load what a table of this size needs."""
        if players in (2, self._players):
            return
        if players not in self._by_players:
            model = self._multiplayer(players)
            self._by_players[players] = MultiplayerThrows(model), MultiplayerPlays(model)
        self._multiplayer_throws, self._multiplayer_plays = self._by_players[players]
        self._players = players

    def chances(self, view: View) -> dict[Move, float]:
        """Return the legal moves, best first. None has a higher chance than one before it."""
        seen = self._view
        found = self._found
        seen.read_choice(view)
        self._weigh(seen, found, True)
        chances = list(found.chances)
        self._tip_if_decided(seen, found)
        merits = list(found.chances)
        by_move = {}
        lowest = 1.0
        for each in sorted(range(found.size), key=merits.__getitem__, reverse=True):
            lowest = min(lowest, chances[each])
            move = found.moves[each]
            if not seen.thrown:
                by_move[bits.names_of(move)] = lowest
                continue
            for card in bits.names_of(seen.hand & bits.of_rank(bits.rank(bits.lowest(move)))):
                by_move[card,] = lowest
        return by_move

    def rank_shares(self, view: SeatView, seat: int) -> list[float]:
        """Return how likely any one of a seat's cards is to have each rank, among three or four."""
        self.prepare(view.players)
        plays = self._multiplayer_plays
        places_left = (seat - view.seat + view.players) % view.players
        plays.at.read_play(view)
        plays.beliefs.infer(places_left)
        return list(plays.beliefs.shares[places_left])

    def answer(self, playing: bool, line: str, target: int) -> Move:
        """Return the best move for a `play` request, or else for a `discard`."""
        read_request(self._view, playing, line, target)
        return bits.names_of(self.best_move(self._view))

    def best_move(self, view: SeatView) -> bits.Cards:
        """Return the move that `chances` would put first, for a sound view of the seat on turn."""
        found = self._found
        if view.legal and not view.legal & ~bits.of_rank(bits.rank(bits.lowest(view.legal))):
            return bits.only(bits.lowest(view.legal))
        if view.players == 2 and not view.thrown:
            self.throws.weigh(view, found, True)
            if found.size < 15 and _is_for_a_skunk(view, found):
                self.throws.weigh(view, found, False)
        else:
            self._weigh(view, found, True)
        self._tip_if_decided(view, found)
        return found.moves[found.best()]

    def _weigh(self, view: SeatView, found: MoveChances, may_search: bool) -> None:
        if view.players > 2:
            self.prepare(view.players)
            if view.thrown:
                self._multiplayer_plays.weigh(view, found)
            else:
                self._multiplayer_throws.weigh(view, found)
        elif not view.thrown:
            self.throws.weigh(view, found, False)
        elif may_search and self.search is not None and _both_have_played(view):
            self.search.weigh(view, found)
        else:
            self._plays.weigh(view, found)

    def _tip_if_decided(self, view: SeatView, found: MoveChances) -> None:
        if not _is_for_a_skunk(view, found):
            return
        level = self._level
        self._weigh_as_if_level(view, level)
        base = level.chances[level.best()]
        for each in range(level.size if found.chances[found.best()] < 0.5 else 0):
            base = min(base, level.chances[each])
        # Against one card the search is exact, so points may break only true ties.
        is_exact = view.players == 2 and _played_by_others(view) >= KEPT - 1
        weight = 1e-11 if is_exact else _FOR_POINTS
        for each in range(found.size):
            if found.chances[each] < 1 or not view.thrown:  # no card is as good as a sure win
                found.chances[each] += weight * (level.chance_of(found.moves[each]) - base)

    def _weigh_as_if_level(self, view: SeatView, found: MoveChances) -> None:
        """Weigh the same cards as if in the first deal of a game."""
        scores = view.scores
        target = view.target
        view.scores = [0] * 4
        view.target = TARGET
        self._weigh(view, found, False)
        view.scores = scores
        view.target = target


def _played_by_others(view: SeatView) -> int:
    return view.played - (KEPT - bits.size_of(view.hand)) if view.thrown else 0


def _both_have_played(view: SeatView) -> bool:
    """Return whether to search. Before this there is little to infer, and much to search."""
    return bits.size_of(view.hand) < KEPT and _played_by_others(view) > 0


def _is_for_a_skunk(view: SeatView, found: MoveChances) -> bool:
    """Return whether the game is all but decided, and a skunk is still at stake."""
    if _DECIDED < found.chances[found.best()] < 1 - _DECIDED:
        return False
    lowest = view.scores[0]
    for seat in range(1, view.players):
        lowest = min(lowest, view.scores[seat])
    return view.target - lowest > SKUNK_MARGIN
