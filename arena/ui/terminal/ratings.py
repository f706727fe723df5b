"""This module prints ratings."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from arena.analysis.habits import Part
from arena.analysis.rating import Rating, Ratings
from arena.stats.by_part import ENDGAME
from arena.stats.intervals import Interval
from arena.ui.terminal.printing import amount, decimal, percent, plural, say
from arena.ui.terminal.review import PARTS, give_or_take, pegs_text
from arena.ui.terminal.standings import print_fault_rows, print_numbers, print_warnings
from arena.ui.terminal.tables import print_table

METHOD = (
    "A rating is the win rate against champion, estimated from each decision by roll-outs."
    " Champion itself rates 50%."
)


def _with_span(share: float | None, interval: Interval | None) -> str:
    if share is None or interval is None:
        return "-"
    return f"{percent(share)} {100 * interval[0]:4.1f}-{percent(interval[1])}"


def cost_text(rating: Rating, part: Part) -> str:
    """Write what a part of the game costs, in points, with half the width of its interval."""
    if part not in rating.costs:
        return "-"
    return give_or_take(rating.costs[part], rating.costs_ci[part])


def gap_sentences(ratings: Sequence[Rating]) -> Iterator[str]:
    """Say how far each bot is above the next, on the same cards."""
    for rating, below in pairwise(ratings):
        if rating.by_pegs:
            yield (
                f"{rating.bot} and {below.bot} rate too low to tell apart, so they are in order of"
                " pegs given away."
            )
        elif rating.gap_to_next is not None and rating.gap_to_next_ci:
            low, high = rating.gap_to_next_ci
            yield (
                f"{rating.bot} is {100 * rating.gap_to_next:.1f} points above {below.bot}"
                f" ({100 * low:.1f} to {100 * high:.1f})."
            )


def _print_ranking(ratings: Sequence[Rating]) -> None:
    rows = (
        [
            f"{place}{'~' if each.apart_from_next is False else ''}",
            each.bot,
            _with_span(each.win_rate if each.costs else None, each.win_rate_ci),
            _with_span(each.won, each.won_ci),
            each.games,
            each.forfeits,
        ]
        for place, each in enumerate(ratings, 1)
    )
    headers = ["#", "Bot", "Rating\n95% interval", "Really won\n95% interval", "Games", "Forfeits"]
    print_table("Win rates against champion", headers, rows)
    if any(each.apart_from_next is False for each in ratings):
        say("The games do not yet tell this bot from the one below it.", "~ ")
    for sentence in gap_sentences(ratings):
        say(sentence)
    if len(ratings) > 1:
        print()


def rating_cells(rating: Rating) -> dict[str, object]:
    """Return a rating's row for a spreadsheet."""
    is_rated = bool(rating.costs)
    low, high = rating.win_rate_ci if is_rated else (None, None)
    fewest, most = rating.pegs_a_deal_ci or (None, None)
    return {
        "bot": rating.bot,
        "rating": rating.win_rate if is_rated else None,
        "rating_low": low,
        "rating_high": high,
        "pegs_a_deal": rating.pegs_a_deal,
        "pegs_a_deal_low": fewest,
        "pegs_a_deal_high": most,
        "games": rating.games,
        "forfeits": rating.forfeits,
        "random_share": rating.random_share,
        **{name: rating.numbers.get(name) for name in ("input_tokens", "output_tokens", "cost")},
    }


def _print_models(ratings: Sequence[Rating]) -> None:
    headers = ["Bot", "Rating", "Pegs\na deal", "Random\nmoves", "Tokens\nin", "\nout", "Cost"]
    rows = (
        [
            each.bot,
            percent(each.win_rate if each.costs else None),
            decimal(each.pegs_a_deal),
            percent(each.random_share),
            *(amount(each.numbers.get(name)) for name in ("input_tokens", "output_tokens", "cost")),
        ]
        for each in ratings
    )
    print_table("Strength and cost", headers, rows, words=(0,))


def print_ratings(found: Ratings) -> None:
    say(f"{found.headline}.")
    if not found.ratings:
        print_warnings(found.warnings)
        return
    say(f"{plural(found.games, 'game')}. {METHOD}")
    print()
    _print_ranking(found.ratings)
    print_warnings(found.warnings)
    print_table(
        "Where the points of win rate went",
        ["Bot", *PARTS.values(), "Pegs given\naway a deal"],
        (
            [
                each.bot,
                *(cost_text(each, part) for part in Part),
                pegs_text(each.pegs_a_deal, each.pegs_a_deal_ci),
            ]
            for each in found.ratings
        ),
        words=(0,),
    )
    say(f"The endgame is every move once either side needs {ENDGAME} or fewer.")
    print()
    if any(each.random_share is not None for each in found.ratings):
        _print_models(found.ratings)
    print_numbers({each.bot: each.numbers for each in found.ratings if each.random_share is None})
    print_fault_rows(found.faults)
