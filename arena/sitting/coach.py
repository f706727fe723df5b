"""The coach. Until a game is over, it is given only the person's own view."""

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple, TypeVar, TypeVarTuple

import trio

from arena.analysis.advice import Adviser, Hint
from arena.analysis.champion import winning_chance
from arena.analysis.explaining import FormatCards
from arena.analysis.games import BotGame, GameDecisions
from arena.analysis.judge import Judgement, rolled_out
from arena.store.logfile import LogFile
from referee.cribbage.cards import Move
from referee.cribbage.view import View
from referee.formats.log import GameRecord

_HINTED = 3
_T = TypeVar("_T")
_Ts = TypeVarTuple("_Ts")
_ONE_AT_A_TIME = trio.CapacityLimiter(1)  # so that champion is loaded once, and takes one core


async def call_champion(question: Callable[[*_Ts], _T], *args: *_Ts) -> _T:
    """Call a function that asks `champion`, away from the event loop."""
    return await trio.to_thread.run_sync(question, *args, limiter=_ONE_AT_A_TIME)


class Debrief(NamedTuple):
    """A finished game's summary. With `luck`, its chances add up from `start` to the result."""

    start: float
    own_moves: float  # what they gave away, as a negative number
    partners_moves: float
    opponents_moves: float  # 0 among three, where one's loss is not all another's gain
    luck: float
    decisions: list[Judgement]  # the person's own
    mistakes: list[Judgement]  # the costly ones, with any that were taken back; the worst first


class Coach(NamedTuple):
    format_cards: FormatCards
    against_champion: bool

    def _adviser(self, view: View) -> Adviser:
        return Adviser(view, {}, self.format_cards, self.against_champion)

    def hint(self, view: View) -> Hint:
        return self._adviser(view).hint(_HINTED)

    def judge(self, view: View, move: Move) -> Judgement:
        return self._adviser(view).judge(move)

    @lru_cache(maxsize=256)  # noqa: B019 - a debrief asks again about every move
    def objection_to(self, view: View, move: Move) -> Judgement | None:
        """Return the verdict on a move if it is costly enough to stop the player for."""
        adviser = self._adviser(view)
        return adviser.verdict(move) if adviser.judge(move).is_costly else None

    def debrief(self, log: LogFile, record: GameRecord, opening: View) -> Debrief:
        """Go through a finished game for the seat whose first view is `opening`."""
        rules = log.header.rules
        seat = opening.seat
        sides = {bot: GameDecisions(BotGame(bot, log, record)) for bot in log.header.bots}
        judged = [rolled_out(each) for side in sides.values() for each in side.as_played()]
        costs = [sum(j.cost for j in judged if j.view.seat == s) for s in range(rules.players)]
        side = sum(costs[rules.side_of(seat) :: rules.sides])
        start = winning_chance(opening)
        gifts = sum(costs) - side if rules.sides == 2 else 0
        own = [each for each in judged if each.view.seat == seat]
        chosen = dict.fromkeys(
            (each.view, each.move) for each in (*sides[record.seats[seat]].taken_back(), *own)
        )
        mistakes = filter(None, (self.objection_to(view, move) for view, move in chosen))
        return Debrief(
            start=start,
            own_moves=-costs[seat],
            partners_moves=costs[seat] - side,
            opponents_moves=gifts,
            luck=(record.winner == rules.side_of(seat)) - start + side - gifts,
            decisions=own,
            mistakes=sorted(mistakes, key=lambda each: -each.cost),
        )
