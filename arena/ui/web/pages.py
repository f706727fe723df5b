"""Web pages that stand alone: a run's report, and the viewer for one game."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import msgspec

from arena.analysis import BLUNDER, Highlight, Judgement, judge_game
from arena.stats import Standings, Tally
from arena.ui.narration import Moment, Narrator, Step, seat_names, tell_game
from arena.ui.terminal import MEASURES, command
from arena.ui.web.rendering import render, write_page
from referee.cribbage import DOUBLE_SKUNK_MARGIN, SKUNK_MARGIN, SUITS, Card, Rules
from referee.formats import GameRecord, printable

_BARS = 40  # in a chart of final pegs


def _skunk_lines(target: int) -> list[tuple[str, int]]:
    """Each line's name, and the last hole short of it."""
    lines = ("skunk", target - SKUNK_MARGIN - 1), ("double", target - DOUBLE_SKUNK_MARGIN - 1)
    return [line for line in lines if line[1] >= 0]


def _spell(card: Card) -> str:
    """The selector after the suit keeps a phone from drawing it as an emoji."""
    return card[0].replace("T", "10") + "♣♦♥♠"[SUITS.index(card[1])] + "\ufe0e"


def _changes(steps: list[Step]) -> Iterator[dict[str, object]]:
    """Of each step, only what differs from the one before, to keep a page small."""
    before: dict[str, object] = {}
    for step in msgspec.to_builtins(steps):
        yield {key: now for key, now in step.items() if before.get(key, ...) != now}
        before = step


def _telling(rules: Rules, record: GameRecord, judged: list[Judgement], seat: int | None) -> object:
    """The game as one seat saw it, or with all the cards."""
    narrator = Narrator(rules, seat_names(record.seats, 100), seat, _spell)
    steps = tell_game(rules, record, narrator)
    moves = (Moment.THROW, Moment.PLAY)
    at = {(step.deal, *step.cards): n for n, step in enumerate(steps) if step.kind in moves}
    verdicts = [
        {
            "step": at[(each.view.deal, *each.move)],
            "seat": each.view.seat,
            "chance": round(each.chance, 4),
            "cost": round(each.cost, 4),
            "better": each.best,
            "blunder": each.cost >= BLUNDER,
        }
        for each in judged
        if narrator.sees(each.view.seat)
    ]
    return {"changes": list(_changes(steps)), "judged": verdicts}


def _game(rules: Rules, record: GameRecord, title: str, about: str) -> object:
    """All that the viewer draws. It works nothing out for itself."""
    judged = judge_game(rules, record)
    return {
        "title": title,
        "about": about,
        "names": seat_names(record.seats, 100),
        "target": rules.target,
        "lines": _skunk_lines(rules.target),
        "views": {
            "all" if seat is None else str(seat): _telling(rules, record, judged, seat)
            for seat in (None, *range(rules.players))
        },
    }


def _versus(record: GameRecord, rules: Rules) -> str:
    return " v ".join(map(printable, record.seats[: rules.sides]))


def write_game(path: Path, rules: Rules, record: GameRecord, home: str = "") -> None:
    """`home` is a leaderboard to link to."""
    games, title = [_game(rules, record, f"Game {record.game}", "")], _versus(record, rules)
    write_page(path, render("game.html", title=title, number=record.game, games=games, home=home))


def headline(standings: Standings, ahead: str) -> str:
    top, groups = standings.standings[0], len(standings.groups)
    if groups > 1:
        return f"{groups} separate groups, which never met"
    claim = ahead if top.apart_from_next else "leads, but it is too close to call"
    return f"{printable(top.bot)} {claim}"


@dataclass(frozen=True)
class _Pegs:
    """Where one bot's lost games ended."""

    bars: list[int]
    lost: int


def _final_pegs(tallies: Sequence[Tally], target: int, width: int) -> dict[str, _Pegs]:
    pegs: dict[str, Counter[int]] = {}
    for tally in tallies:
        for bot, side in tally.sides.items():
            pegs.setdefault(bot, Counter()).update(side.pegs)
    charts = {}
    for bot, counts in pegs.items():
        bars = [0] * -(-target // width)
        for score, times in counts.items():
            if score < target:  # counted back from the finish, so the skunk lines part two bars
                bars[(target - 1 - score) // width] += times
        charts[bot] = _Pegs(bars, sum(bars))
    return charts


def write_report(
    path: Path, title: str, standings: Standings, tallies: Sequence[Tally], games: list[Highlight]
) -> None:
    rules = max((tally.rules for tally in tallies), key=lambda rules: rules.target)
    width = max(rules.target // _BARS, 1)
    views = []
    for each in games:
        about = f"{each.why} · {_versus(each.record, each.log.header.rules)}"
        views.append(_game(each.log.header.rules, each.record, each.title, printable(about)))
    page = render(
        "report.html",
        headline=headline(standings, "finishes first"),
        title=printable(title),
        rules=rules,
        summary=standings,
        rows=standings.standings,
        measure=MEASURES[standings.ranked_by],
        wins=standings.head_to_head(),
        pegs=_final_pegs(tallies, rules.target, width),
        bar_width=width,
        lines=_skunk_lines(rules.target),
        games=views,
        replay=lambda fault: command("replay", Path(fault.log).name, "--game", fault.game),
    )
    write_page(path, page)
