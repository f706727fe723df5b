"""Turn a game into the viewer's data. The viewer works nothing out for itself."""

import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import msgspec

from arena.analysis.explaining import ReasonStyle
from arena.analysis.games import BotGame, GameDecisions
from arena.analysis.highlights import Highlight
from arena.analysis.judge import BLUNDER, Judgement, rolled_out
from arena.analysis.reasons import explained
from arena.narration.narrator import Moment, Narrator, Step, tell_game
from arena.narration.words import seat_names
from arena.store.logfile import LogFile
from arena.ui.web.rendering import render, write_page
from referee.cribbage.cards import SUITS, Card, Move
from referee.cribbage.rules import DOUBLE_SKUNK_MARGIN, SKUNK_MARGIN, Rules
from referee.formats.log import GameRecord
from referee.formats.text import printable

_MOVES = Moment.THROW, Moment.PLAY


def skunk_lines(target: int) -> list[tuple[str, int]]:
    """Return each line's name, and the last hole short of it."""
    lines = ("skunk", target - SKUNK_MARGIN - 1), ("double", target - DOUBLE_SKUNK_MARGIN - 1)
    return [line for line in lines if line[1] > 0]


def card_with_symbol(card: Card) -> str:
    """Format a card for a page. The last character keeps a phone from drawing an emoji."""
    return card[0].replace("T", "10") + "♣♦♥♠"[SUITS.index(card[1])] + "\ufe0e"


def cards_with_symbols(cards: Iterable[Card]) -> str:
    return " ".join(map(card_with_symbol, cards))


def _changes(steps: list[Step]) -> Iterator[dict[str, object]]:
    """Yield only what each step changes, to keep a page small."""
    before: tuple[object, ...] = (...,) * len(Step.__struct_fields__)
    for step in map(msgspec.structs.astuple, steps):
        fields = zip(Step.__struct_fields__, before, step, strict=True)
        yield {name: now for name, then, now in fields if then != now}
        before = step


def _verdicts(steps: list[Step], judged: Iterable[Judgement]) -> list[object]:
    at = {(step.deal, *step.cards): n for n, step in enumerate(steps) if step.kind in _MOVES}
    return [
        {
            "step": at[(each.view.deal, *each.move)],
            "seat": each.view.seat,
            "chance": round(each.chance, 4),
            "cost": round(each.cost, 6) if each.why else 0,
            "better": each.best,
            "why": each.why,
            "blunder": bool(each.why and each.cost >= BLUNDER),
        }
        for each in sorted(judged, key=lambda each: at[(each.view.deal, *each.move)])
    ]


@dataclass(frozen=True)
class Opening:
    """Where the viewer starts: at a deal, or at a moment in it."""

    deal: int = 1
    shown: int | None = None  # the seat whose hand is counted
    end: bool = False
    move: Move = ()

    def _is_at(self, step: Step) -> bool:
        if self.move:
            return step.kind in _MOVES and tuple(step.cards) == self.move
        if self.shown is not None:
            return step.kind is Moment.HAND and step.seat == self.shown
        return step.kind is Moment.DEAL

    def step_among(self, steps: list[Step]) -> int:
        for number, step in enumerate(steps):
            if step.deal == self.deal and self._is_at(step) and not self.end:
                return number
        return len(steps) - 1


class Commentary(NamedTuple):
    """Which of a game's mistakes a page explains, beside any that it opens at."""

    least_cost: float = 0  # by champion's quick figure
    most: int = sys.maxsize


EVERY_MISTAKE = Commentary()


def _judged(
    log: LogFile, record: GameRecord, only: int | None, opening: Opening, commentary: Commentary
) -> list[Judgement]:
    """Judge the moves of a game, or of one seat. Only those that are explained are rolled out."""
    sides = (GameDecisions(BotGame(bot, log, record, only)) for bot in log.header.bots)
    moves = sorted((each for side in sides for each in side.as_played()), key=lambda j: -j.cost)
    for place, each in enumerate(moves):
        is_cited = (each.view.deal, each.move) == (opening.deal, opening.move)
        is_wanted = is_cited or (place < commentary.most and each.cost >= commentary.least_cost)
        if is_wanted and (found := rolled_out(each)).is_mistake:
            moves[place] = explained(found, ReasonStyle(cards_with_symbols))
    return moves


def opening_of(highlight: Highlight) -> Opening:
    return Opening(highlight.deal, highlight.shown, bool(highlight.record.fault))


def viewer_data(
    log: LogFile,
    record: GameRecord,
    opening: Opening,
    only: int | None = None,
    seats: Sequence[str] = (),
    commentary: Commentary = EVERY_MISTAKE,
) -> dict[str, object]:
    """Return a game's steps in each view. With `only`, it holds nothing but what that seat saw.

    `seats` names each seat's own bot, where the log names only its partnership. Nothing is said
    of a mistake that the `commentary` leaves out.
    """
    rules = log.header.rules
    names = seat_names(seats or record.seats, 100)
    views = {}
    judged = _judged(log, record, only, opening, commentary)
    onlookers = (None, *range(rules.players)) if only is None else (only,)
    narrators = [Narrator(rules, names, seat, card_with_symbol) for seat in onlookers]
    told = tell_game(rules, record, *narrators)
    for seat, narrator, steps in zip(onlookers, narrators, told, strict=True):
        verdicts = _verdicts(steps, (each for each in judged if narrator.sees(each.view.seat)))
        views["all" if seat is None else str(seat)] = {
            "changes": msgspec.to_builtins([*_changes(steps)]),
            "judged": verdicts,
        }
    bots = list(map(printable, record.seats))
    return {
        "number": record.game,
        "names": names,
        "bots": bots,
        "sides": [_side(bots[side :: rules.sides], side) for side in range(rules.sides)],
        "target": rules.target,
        "lines": skunk_lines(rules.target),
        "start": opening.step_among(told[0]),
        "views": views,
    }


def _side(bots: list[str], side: int) -> str:
    return f"{bots[0]}, seats {side} and {side + 2}" if len(bots) > 1 else bots[0]


def versus(rules: Rules, record: GameRecord) -> str:
    return " v ".join(map(printable, record.seats[: rules.sides]))


def write_game(
    path: Path,
    log: LogFile,
    record: GameRecord,
    opening: Opening,
    seat: int | None = None,
    links: Mapping[str, str] = {},
    members: Mapping[str, Sequence[str]] = {},
    commentary: Commentary = EVERY_MISTAKE,
) -> None:
    """Write one game's page, with `links` by their words. `members` has the bots of any pair."""
    seats = [(members.get(bot) or [bot] * 2)[place // 2] for place, bot in enumerate(record.seats)]
    rules = log.header.rules
    data = viewer_data(log, record, opening, seat, seats, commentary)
    names = seat_names(seats, 100)
    pairs = (f"{names[side]} has {names[side + 2]} as its partner." for side in (0, 1))
    page = render(
        "game.html",
        title=versus(rules, record),
        number=record.game,
        games=[data | {"title": "", "why": "", "about": ""}],
        links=links,
        partners=" ".join(pairs) if rules.players == 4 else "",
    )
    write_page(path, page)
