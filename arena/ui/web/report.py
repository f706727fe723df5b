"""Write the report of a run, a duel or a rating, as one page that stands alone."""

import os
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from pathlib import Path

from arena.analysis.games import BotGame
from arena.analysis.habits import part_of
from arena.analysis.highlights import Highlight
from arena.analysis.judge import COSTLY
from arena.analysis.rating import Ratings
from arena.analysis.review import cases_in, worst_cases
from arena.analysis.totals import JudgedGame
from arena.stats.by_part import ENDGAME
from arena.stats.duel import Duel
from arena.stats.standings import FaultRow, Standings
from arena.stats.tally import Tally
from arena.stats.tuning import Tuning
from arena.tournament.models import ModelRecord
from arena.ui.tables.ratings import costs
from arena.ui.web.games import Commentary, Opening, opening_of, skunk_lines, versus, viewer_data
from arena.ui.web.rendering import render, write_page
from arena.ui.wording.decisions import PARTS
from arena.ui.wording.ratings import METHOD, gap_sentences
from arena.ui.wording.results import (
    command,
    gain_sentence,
    how_to_enter,
    parts_sentence,
    sweep_sentence,
    tuning_findings,
    verdict_sentence,
)
from referee.formats.text import printable

_BARS = 40  # in a chart of final pegs


@dataclass(frozen=True)
class _Pegs:
    """Where one bot's lost games ended, of those that were played."""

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


def _findings(standings: Standings) -> list[str]:
    if isinstance(standings, Duel):
        return [verdict_sentence(standings), parts_sentence(standings), gain_sentence(standings)]
    if isinstance(standings, Tuning):
        return list(tuning_findings(standings))
    return [sweep_sentence(standings)] if standings.sweep else []


def _replay_command(fault: FaultRow) -> str:
    log = Path(fault.log).absolute()
    near = os.path.relpath(log) if log.drive == Path.cwd().drive else log.name
    return command("replay", near, "--game", fault.game)


def _worst_decisions(
    ratings: Ratings, games: Sequence[BotGame], judged: Sequence[JudgedGame]
) -> dict[tuple[str, str], dict[str, object]]:
    """Return the viewer's data for each bot's worst decision in each part of the game."""
    sources = {(str(game.log.path), game.record.game): game for game in games}
    cases = defaultdict(list)
    for case in cases_in(judged):
        if case.judgement.request not in (sources[case.log, case.game].record.first_choices or ()):
            cases[case.bot, part_of(case.judgement.view)].append(case)
    found = {}
    for rating, (part, name) in product(ratings.ratings, PARTS.items()):
        for case in worst_cases(cases[rating.bot, part], 1):
            _, log, record, _ = sources[case.log, case.game]
            judgement = case.judgement
            opening = Opening(judgement.view.deal, move=judgement.move)
            data = viewer_data(log, record, opening, commentary=Commentary(COSTLY, most=2))
            found[rating.bot, part.value] = data | {
                "title": printable(rating.bot),
                "why": f"{name}: {judgement.cost:.1%}",
                "about": f"Game {record.game}, deal {opening.deal}",
            }
    return found


def write_ratings(
    path: Path,
    title: str,
    ratings: Ratings,
    games: Sequence[BotGame],
    judged: Sequence[JudgedGame],
    models: Sequence[ModelRecord],
) -> None:
    worst = _worst_decisions(ratings, games, judged)
    links = {key: f"#game={number}" for number, key in enumerate(worst, 1)}
    page = render(
        "ratings.html",
        title=printable(title),
        summary=ratings,
        rows=ratings.ratings,
        method=METHOD,
        costs=costs(ratings.ratings, lambda rating, part: links.get((rating.bot, part), "")),
        models=models,
        gaps=list(gap_sentences(ratings.ratings)),
        games=list(worst.values()),
        endgame=ENDGAME,
        replay=_replay_command,
    )
    write_page(path, page)


def write_report(
    path: Path, title: str, standings: Standings, tallies: Sequence[Tally], games: list[Highlight]
) -> None:
    rules = max((tally.rules for tally in tallies), key=lambda rules: rules.target)
    width = max(rules.target // _BARS, 1)
    views = []
    for each in games:
        own_rules = each.log.header.rules
        record = each.record
        about = f"Game {record.game} of {versus(own_rules, record)}"
        words = {"title": each.title, "why": printable(each.why), "about": about}
        views.append(viewer_data(each.log, record, opening_of(each)) | words)
    duel = standings if isinstance(standings, Duel) else None
    page = render(
        "report.html",
        title=printable(title),
        duel=duel,
        findings=_findings(standings),
        is_tuning=isinstance(standings, Tuning),
        to_enter=how_to_enter(standings) if isinstance(standings, Tuning) else [],
        rules=rules,
        summary=standings,
        rows=standings.standings,
        wins=standings.head_to_head(),
        pegs=_final_pegs(tallies, rules.target, width),
        bar_width=width,
        lines=skunk_lines(rules.target),
        games=views,
        replay=_replay_command,
    )
    write_page(path, page)
