"""Work out a player's rating, how it has moved, and their costliest habits."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from arena.analysis.explaining import FormatCards, ReasonStyle
from arena.analysis.games import judge_games, meets_champion, was_dropped
from arena.analysis.rating import Rating, against_champion, goes_by_pegs, rate
from arena.analysis.review import HabitCost, habits_of
from arena.analysis.totals import TOTAL, JudgedGame, Totals
from arena.sitting.record import read_record
from arena.stats.intervals import Interval

_LEAST_TO_COMPARE = 5  # games, in each half
_STRETCHES = 6  # at most, into which the games are cut to be drawn
_HABITS = 4
_WIDEST_RATING = 0.3  # an interval that is wider tells a person nothing
_FOR_MANY_LOOKS = 1.4  # a change must be this much clearer, since the page is seen after each game


class Stretch(NamedTuple):
    """The rating over some games in a row."""

    first: int
    last: int
    win_rate: float
    win_rate_ci: Interval


class Progress(NamedTuple):
    """All that the progress page shows."""

    games: int  # that were finished, against anybody
    pegs: tuple[float, Interval | None] | None  # given away a deal, in those games
    rating: Rating | None  # from the games against champion, if they give one
    why_unrated: str
    change: str
    stretches: list[Stretch]
    habits: list[HabitCost]
    notes: list[str]


def change_in(games: Sequence[JudgedGame]) -> str:
    """Say whether the later half of some games is better or worse than the earlier half."""
    half = len(games) // 2
    if half < _LEAST_TO_COMPARE:
        return f"It takes {2 * _LEAST_TO_COMPARE} games against champion to look for a change."
    earlier = Totals(games[:half])
    later = Totals(games[half:])
    if not (earlier.is_known and later.is_known):
        return "Too few moves were made without a hint to look for a change."
    in_pegs = goes_by_pegs(earlier, later)
    now = f"rate {later.win_rate:.1%}"
    then = f"{earlier.win_rate:.1%}"
    if in_pegs:
        now = f"give away {later.pegs_a_deal:.2f} pegs a deal"
        then = f"{earlier.pegs_a_deal:.2f}"
    figures = f"your last {len(games) - half} games {now}, and the {half} before them {then}"
    lead, half_width = later.lead_over(earlier, in_pegs) or (0, 0)
    if abs(lead) <= _FOR_MANY_LOOKS * half_width:
        return f"The games show no change yet: {figures}, which chance could explain."
    return f"You have {'improved' if lead > 0 else 'slipped'}: {figures}."


def _stretches(games: Sequence[JudgedGame]) -> list[Stretch]:
    count = min(len(games) // _LEAST_TO_COMPARE, _STRETCHES)
    stretches = []
    for number in range(count if count > 1 else 0):
        start = len(games) * number // count
        end = len(games) * (number + 1) // count
        if (found := Totals(games[start:end])).is_known:
            stretches.append(Stretch(start + 1, end, found.win_rate, found.win_rate_interval))
    return stretches


def _why_unrated(rated: Totals) -> str:
    """Say why some games against champion give no rating, unless they give one."""
    if not rated.sample.finished:
        return "Finish a game of two players against champion, and it is rated here."
    if not rated.has_every_part:
        return (
            "There is no rating yet, since every move in some part of the game came after a hint."
            " Moves that you make by yourself are rated."
        )
    costs = rated.cost_interval(TOTAL)  # since the rating's own is cut off at nothing
    if costs is None or costs[1] - costs[0] > _WIDEST_RATING:
        return "There are too few games against champion for a rating yet."
    return ""


def progress_of(home: Path, format_cards: FormatCards) -> Progress:
    """Work out a player's progress. Each new game takes a moment to roll out."""
    own, notes = read_record(home)
    games = [each.game for each in own]
    pairs = list(zip(games, judge_games(games), strict=True))
    finished = Totals([judged for game, judged in pairs if not was_dropped(game.record)])
    pairs = [(game, judged) for game, judged in pairs if meets_champion(game.log.header, game.bot)]
    judged_against_champion = [judged for _, judged in pairs]
    ratings = rate([game for game, _ in pairs], judged_against_champion)
    rated, left_out = against_champion(judged_against_champion)
    rated_totals = Totals(rated)
    why_unrated = _why_unrated(rated_totals)
    style = ReasonStyle(format_cards, to_person=True)
    return Progress(
        games=len(finished.games),
        pegs=(finished.pegs_a_deal, finished.pegs_interval) if finished.has_every_part else None,
        rating=None if why_unrated else ratings.ratings[0],
        why_unrated=why_unrated,
        change=change_in(rated),
        stretches=_stretches(rated),
        habits=habits_of(finished, style, _HABITS)[:_HABITS],
        notes=[*notes, *(ratings.warnings if rated_totals.is_known else left_out)],
    )
