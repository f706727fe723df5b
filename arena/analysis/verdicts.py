"""This module decides whether a move is a mistake, what it costs, and why."""

from statistics import fmean

from msgspec import Struct

from arena.analysis.evidence import THOROUGH, Effort, Evidence, gather
from arena.analysis.explaining import ReasonStyle, Wording
from arena.analysis.judge import as_good_within
from arena.analysis.play_reasons import Both, play_reason
from arena.analysis.throw_reasons import ThrowReasons
from referee.cribbage import Move, Phase, View

COSTLY = 0.015  # the coach speaks up when champion says that a move gives away this much,
_CONFIRMED = 0.01  # and roll-outs say that it gives away this much


class Verdict(Struct):
    """A `Verdict` is the judgement of a move against the best one."""

    move: Move
    best: Move
    cost: float  # in winning chance; 0 if it is no mistake
    why: str
    is_costly: bool = False  # enough for the coach to stop a player
    skunk_cost: float = 0.0  # in the chance of a skunk either way, if that is all that it costs
    played_out: float | None = None  # the best card's winning chance by roll-outs, if any were made

    @property
    def is_mistake(self) -> bool:
        return bool(self.cost or self.skunk_cost)


def verdict_on(
    view: View,
    best: Move,
    move: Move,
    gap: float,
    style: ReasonStyle,
    effort: Effort = THOROUGH,
    throws: ThrowReasons | None = None,
) -> Verdict:
    """Judge a move that champion puts `gap` below the best. Only the seat's view goes in."""
    words = Wording(view, best, move, style)
    if gap < as_good_within(view):
        return Verdict(move, best, 0, words.as_good())
    if view.phase is Phase.PLAY:
        return _verdict_on_card(view, best, move, gap, words, effort)
    reason = (throws or ThrowReasons(view)).reason(best, move)
    if reason.figures:
        return Verdict(move, best, gap, words.of_throw(reason), gap >= COSTLY)
    evidence = gather(view, best, move, as_good_within(view), effort)
    chances = _chances(evidence)
    if evidence.gap < max(as_good_within(view), effort.errors * evidence.error):
        return Verdict(move, best, 0, words.not_borne_out(chances))
    return Verdict(move, best, gap, words.played_out(chances), gap >= COSTLY)


def _chances(evidence: Evidence) -> Both:
    best = fmean(world.best.chance for world in evidence.worlds)
    return Both(best, best - evidence.gap)


def _verdict_on_card(
    view: View, best: Move, move: Move, gap: float, words: Wording, effort: Effort
) -> Verdict:
    least = as_good_within(view) / 2
    evidence = gather(view, best, move, _CONFIRMED if gap >= COSTLY else least, effort)
    chances = _chances(evidence)
    if evidence.gap < max(least, evidence.error):
        return Verdict(move, best, 0, words.not_borne_out(chances), played_out=chances.best)
    leeway = 2 * evidence.error
    cost = min(max(gap, evidence.gap - leeway), evidence.gap + leeway)
    why = words.of_play(play_reason(view, evidence.worlds))
    is_confirmed = evidence.gap >= _CONFIRMED
    return Verdict(move, best, cost, why, gap >= COSTLY and is_confirmed, 0, chances.best)
