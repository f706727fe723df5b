"""This module finds where two bots differ, and which differences `champion` thinks matter most."""

import heapq
from collections.abc import Callable, Sequence
from itertools import chain
from typing import NamedTuple

from msgspec import Struct

from arena.analysis.explaining import ReasonStyle
from arena.analysis.judge import evaluate
from arena.analysis.verdicts import verdict_on
from arena.parallel import map_on_cores, pieces
from referee.cribbage import Move, Phase, View
from referee.formats import batch_lines

_SHOWN = 10


class Answers(NamedTuple):
    game: int
    view: View
    request: str
    moves: tuple[Move, Move]  # one is empty if that bot gave no legal answer


class Share(Struct):
    decisions: int
    differ: int
    favour: list[int]  # how many of the differences the judge gives to each bot


class Difference(Struct):
    position: str
    request: str
    moves: tuple[Move, Move]
    chances: tuple[float, float]
    why: str  # the judge prefers the one that it does


class Comparison(Struct):
    bots: list[str]
    games: int
    seed: str
    decisions: int
    differ: int
    unanswered: int
    throws: Share
    plays: Share
    differences: list[Difference]


def compare(
    bots: list[str], seed: str, answers: Sequence[Answers], describe: Callable[[View], str]
) -> Comparison:
    answered = [each for each in answers if all(each.moves)]
    differing = [each for each in answered if each.moves[0] != each.moves[1]]
    views = pieces((each.view for each in differing), 256)
    shares = {
        phase: Share(sum(each.view.phase is phase for each in answered), 0, [0, 0])
        for phase in (Phase.THROW, Phase.PLAY)
    }
    judged = []
    for each, chances in zip(differing, chain(*map_on_cores(evaluate, views)), strict=True):
        first, second = (round(chances[move], 6) for move in each.moves)
        shares[each.view.phase].differ += 1
        shares[each.view.phase].favour[second > first] += first != second
        judged.append((each, (first, second)))
    differences = []
    for each, both in heapq.nlargest(_SHOWN, judged, lambda pair: abs(pair[1][0] - pair[1][1])):
        better, worse = each.moves if both[0] >= both[1] else each.moves[::-1]
        why = verdict_on(each.view, better, worse, abs(both[0] - both[1]), ReasonStyle()).why
        (line,) = batch_lines([each.request])
        differences.append(Difference(describe(each.view), line, each.moves, both, why))
    return Comparison(
        bots,
        len({each.game for each in answers}),
        seed,
        len(answered),
        len(differing),
        len(answers) - len(answered),
        shares[Phase.THROW],
        shares[Phase.PLAY],
        differences,
    )
