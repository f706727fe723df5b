"""Web pages that stand alone: a run's report, and the viewer for one game."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import jinja2
import msgspec

from arena._display.narration import seat_names
from arena._display.standings import elo_text
from arena._display.terminal import command, decimal, percent, plural
from arena._errors import BadInput
from arena._figures.highlights import Highlight
from arena._figures.review import BLUNDER, judge_game
from arena._figures.standings import Standings
from arena._figures.story import Step, tell
from arena._figures.tally import Tally
from referee._log import GameRecord
from referee._rules import DOUBLE_SKUNK_MARGIN, SKUNK_MARGIN, Rules
from referee._text import excerpt, printable

_BARS = 40  # in a chart of final pegs


def _skunk_lines(target: int) -> list[tuple[str, int]]:
    """Each line's name, and the last hole short of it."""
    lines = ("skunk", target - SKUNK_MARGIN - 1), ("double", target - DOUBLE_SKUNK_MARGIN - 1)
    return [line for line in lines if line[1] >= 0]


def _judged(rules: Rules, record: GameRecord, steps: list[Step]) -> list[dict[str, object]]:
    if rules.players != 2:
        return []
    at = {(s.deal, *s.cards): n for n, s in enumerate(steps) if s.kind in ("throw", "play")}
    return [
        {
            "step": at[(each.request.deal, *each.move)],
            "seat": each.request.seat,
            "chance": round(each.chance, 4),
            "cost": round(each.cost, 4),
            "better": each.best,
            "blunder": each.cost >= BLUNDER,
        }
        for each in judge_game(rules, record)
    ]


def _game(rules: Rules, record: GameRecord, title: str, about: str) -> object:
    """All that the viewer draws. It works nothing out for itself."""
    steps = tell(rules, record)
    for step in steps:
        step.comment = excerpt(step.comment, 400)
    fault = record.fault
    return msgspec.to_builtins(
        {
            "title": title,
            "about": about,
            "names": seat_names(record.seats, 100),
            "target": rules.target,
            "lines": _skunk_lines(rules.target),
            "steps": steps,
            "judged": _judged(rules, record, steps),
            "fault": fault and {"seat": fault.seat, "detail": excerpt(fault.detail, 400)},
        }
    )


def _write(path: Path, template: str, **values: object) -> None:
    if path.suffix in (".jsonl", ".json", ".gz", ".yaml"):
        raise BadInput(f"{path}: a page would overwrite data there; name an .html file")
    pages = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).with_name("web")),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    pages.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    pages.filters |= {"percent": percent, "decimal": decimal, "plural": plural, "elo": elo_text}
    pages.filters |= {"text": printable, "excerpt": excerpt, "number": "{:,}".format}
    page = pages.get_template(template).render(values)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(page, "utf-8")


def _versus(record: GameRecord, rules: Rules) -> str:
    return " v ".join(map(printable, record.seats[: rules.sides]))


def write_game(path: Path, rules: Rules, record: GameRecord) -> None:
    game = _game(rules, record, f"Game {record.game}", "")
    _write(path, "game.html", title=_versus(record, rules), number=record.game, games=[game])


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
    _write(
        path,
        "report.html",
        title=printable(title),
        rules=rules,
        summary=standings,
        rows=standings.standings,
        wins=standings.head_to_head(),
        pegs=_final_pegs(tallies, rules.target, width),
        bar_width=width,
        lines=_skunk_lines(rules.target),
        games=views,
        replay=lambda fault: command("replay", Path(fault.log).name, "--game", fault.game),
    )
