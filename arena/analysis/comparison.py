"""Find where two bots differ, and which differences matter most."""

import heapq
from collections.abc import Callable, Sequence
from itertools import chain
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from arena.analysis.champion import evaluate
from arena.analysis.explaining import ReasonStyle
from arena.analysis.judge import glance
from arena.analysis.reasons import reason_for, with_chance
from arena.parallel import map_on_cores, pieces
from referee.cribbage.cards import Move
from referee.cribbage.view import Phase, View
from referee.formats.protocol import batch_lines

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


def _difference(answers: Answers, describe: Callable[[View], str]) -> Difference:
    first, second = (with_chance(glance(answers.view, move)) for move in answers.moves)
    better, worse = (first, second) if first.cost <= second.cost else (second, first)
    gap = better.chance - worse.chance
    why = reason_for(
        replace(worse, best=better.move, best_chance=better.chance, cost=gap), ReasonStyle()
    )
    (line,) = batch_lines([answers.request])
    chances = round(first.chance, 6), round(second.chance, 6)
    return Difference(describe(answers.view), line, answers.moves, chances, why)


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
        judged.append((abs(first - second), each))
    widest = heapq.nlargest(_SHOWN, judged, key=lambda pair: pair[0])
    differences = [_difference(each, describe) for _, each in widest]
    differences.sort(key=lambda each: -abs(each.chances[0] - each.chances[1]))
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
