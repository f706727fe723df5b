"""Print the result of a run, a sweep or a tuning."""

from arena.config.settings import Setting
from arena.stats.standings import Standings
from arena.stats.tuning import Tuning
from arena.ui.tables.standings import commits, effects, sweep
from arena.ui.tables.table import Column, DataTable, Style
from arena.ui.terminal.printing import say
from arena.ui.terminal.standings import (
    print_faults,
    print_standings,
    print_warnings,
)
from arena.ui.terminal.tables import print_table
from arena.ui.wording.results import how_to_enter, sweep_sentence, tuning_findings
from referee.formats.text import plural


def print_commits(standings: Standings) -> None:
    print_table(commits(standings))


def print_results(standings: Standings, first_game: int = 1) -> None:
    say(f"{standings.headline}.")
    print_commits(standings)
    if isinstance(standings, Tuning):
        print_tuning(standings)
    elif standings.sweep:
        print_sweep(standings)
    else:
        print_standings(standings, first_game)


def print_sweep(standings: Standings) -> None:
    say(sweep_sentence(standings))
    print()
    print_table(sweep(standings))
    print_table(effects(standings))
    print_warnings(standings.warnings)
    print_faults(standings)


def print_tuning(tuning: Tuning) -> None:
    print(f"{plural(tuning.games, 'game')} in {plural(len(tuning.generations), 'generation')}\n")
    print_warnings(tuning.warnings)
    if not tuning.best:
        return
    columns: list[Column[Setting]] = [
        Column("Setting", lambda setting: setting.name, Style.NAME),
        Column("Range", lambda setting: f"{setting.low:g} to {setting.high:g}"),
        Column(
            "So far" if tuning.gain is None else "Tuned", lambda each: str(tuning.best[each.name])
        ),
    ]
    print_table(DataTable("", columns, tuning.settings))
    for sentence in tuning_findings(tuning):
        say(sentence)
    print()
    print_faults(tuning)
    if lines := how_to_enter(tuning):
        say("To enter the result, put this in its bot.yaml or in its entry:")
        print(*lines, sep="\n")
