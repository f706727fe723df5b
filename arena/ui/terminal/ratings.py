"""Print ratings."""

from arena.analysis.rating import Ratings
from arena.stats.by_part import ENDGAME
from arena.ui.tables.ratings import costs, models, ranking
from arena.ui.terminal.printing import say
from arena.ui.terminal.standings import (
    print_fault_rows,
    print_numbers,
    print_warnings,
)
from arena.ui.terminal.tables import print_ranked, print_table
from arena.ui.wording.ratings import METHOD, gap_sentences
from referee.formats.text import plural


def print_ratings(found: Ratings) -> None:
    say(f"{found.headline}.")
    if not found.ratings:
        print_warnings(found.warnings)
        return
    say(f"{plural(found.games, 'game')}. {METHOD}")
    print()
    print_ranked([ranking(found.ratings)])
    gaps = list(gap_sentences(found.ratings))
    for sentence in gaps:
        say(sentence)
    if gaps:
        print()
    print_warnings(found.warnings)
    print_table(costs(found.ratings))
    say(f"The endgame is every move once either side needs {ENDGAME} or fewer.")
    print()
    if any(each.random_share is not None for each in found.ratings):
        print_table(models(found.ratings))
    print_numbers({each.bot: each.numbers for each in found.ratings if each.random_share is None})
    print_fault_rows(found.faults)
