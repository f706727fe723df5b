"""Estimate how many games a contest's final will take, and how long."""

from collections.abc import Iterable

from arena.league.core.league import League
from arena.league.core.pairings import number_of_meetings
from arena.league.core.record import ContestPhase
from arena.stats.tally import Tally
from referee.match.rounds import whole_rounds

_GUESSED_MS = 10  # for a move, until the entries have played
_MOVES_A_POINT = 0.25  # for each seat, and each point of the target
_GAME_SECONDS = 0.0002  # of the arena's own work
_MATCH_SECONDS = 0.1  # likewise
_BYTES_A_POINT = 12  # of a game's line in its log


def _duration(seconds: float) -> str:
    for unit, size in (("days", 86_400), ("hours", 3600), ("minutes", 60)):
        if seconds >= 2 * size:
            return f"about {seconds / size:,.0f} {unit}"
    return "under two minutes"


def forecast(league: League, tallies: Iterable[Tally], jobs: int) -> str | None:
    """Say what the final will cost, if it has yet to end. `tallies` give the bots' pace."""
    terms = league.record.terms
    rules = league.rules
    if not terms.deadline or league.phase is ContestPhase.CLOSED:
        return None
    if final := league.final:
        entrants = len(final.roster)
        matches = len(league.all_final_matches(final))
    else:
        expected = (
            e for e in league.players if not e.is_past_deadline(league.now) or e.submissions
        )
        entrants = len(
            [each for each in expected if not each.listing.house or each.listing.address]
        )
        matches = number_of_meetings(entrants, rules.sides, terms.rivals)
        matches += entrants if league.yardstick else 0
    games = matches * whole_rounds(terms.final_games, rules.players)
    played = thinking = 0.0
    for tally in tallies:
        played += tally.games
        thinking += sum(side.microseconds for side in tally.sides.values()) / 1e6
    guess = _GUESSED_MS / 1000 * _MOVES_A_POINT * rules.players * rules.target
    pace = "at the pace of the games so far" if thinking else f"at {_GUESSED_MS} ms a move"
    a_game = thinking / played if thinking else guess
    seconds = (games * (a_game + _GAME_SECONDS) + matches * _MATCH_SECONDS) / jobs
    gigabytes = games * _BYTES_A_POINT * rules.target / 1e9
    disk = f", and {gigabytes:,.0f} GB of disk" if gigabytes >= 1 else ""
    advice = " To shorten it, lower `final` or `rivals`." if seconds > 86_400 and not final else ""
    return (
        f"With {entrants:,} entries, the final takes {games:,} games. That is {_duration(seconds)}"
        f" {pace}, with {jobs} at a time{disk}.{advice}"
    )
