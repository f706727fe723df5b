"""Work out a duel's outcome."""

from collections.abc import Iterable
from pathlib import Path

from msgspec.structs import asdict

from arena.stats.by_part import gains_by_part
from arena.stats.headlines import FINISHED, Finding, RunProgress, headline
from arena.stats.intervals import Interval
from arena.stats.matches import Match
from arena.stats.per_deal import Gains, gains
from arena.stats.ranking import Measure
from arena.stats.sequential import BOUND, SequentialTest, verdicts_of
from arena.stats.standings import Standings, summarise
from arena.stats.tally import Tally
from arena.store.logfile import LogFile
from referee.match.settings import MatchSettings
from referee.processes.system import command_line


class Duel(Standings):
    verdict: str
    new: str
    old: str
    margin: float
    no_worse: bool
    llr: float
    llr_bounds: tuple[float, float]
    gain_per_deal: Gains[float] | None
    gain_per_deal_ci: Gains[Interval] | None
    gain_by_part: dict[str, float]  # in win rate, if its log has whole rounds
    gain_by_part_ci: dict[str, Interval]
    caveat: str | None  # why the standings seem to say otherwise than the verdict, if they do

    @property
    def verdicts(self) -> tuple[str, str]:
        return verdicts_of(self.no_worse)

    @property
    def passed(self) -> bool:
        return self.verdict == self.verdicts[1]


def _finding(duel: Duel) -> Finding:
    points = "point" if duel.margin == 1 else "points"
    margin = f"{duel.margin:g} {points} of win rate"
    words = {
        "stronger": f"{duel.new} is stronger than {duel.old}",
        "not stronger": f"{duel.new} is not stronger than {duel.old} by {margin}",
        "no worse": f"{duel.new} is no worse than {duel.old}, to within {margin}",
        "worse": f"{duel.new} is worse than {duel.old}",
        "undecided": f"It is undecided whether {duel.new} is {duel.verdicts[1]} than {duel.old}",
    }[duel.verdict]
    rates = {row.bot: row.win_rate_ci for row in duel.standings}
    if duel.verdict == "not stronger" and rates[duel.new][1] < 0.5:
        words = f"{duel.new} is weaker than {duel.old}"
    return Finding(words, words.replace("It is", "it is", 1))


def _caveat(duel: Duel) -> str | None:
    top = duel.standings[0]
    is_apart = bool(top.apart_from_next)
    if duel.verdict in ("not stronger", "no worse"):
        if not (is_apart and (top.bot == duel.old) == duel.passed):
            return None
        why = "The verdict says only that its lead is less than the margin."
    elif is_apart == (duel.verdict != "undecided"):
        return None
    elif any(fault.kind == "out" for fault in duel.faults):
        why = "But they count games that were never played, and the test does not."
    else:
        why = (
            "But they hold only for a number of games that is fixed beforehand. A duel looks after"
            " every round, and its test allows for that, so go by the verdict."
        )
    return f"The intervals {'' if is_apart else 'do not '}put {top.bot} ahead. {why}"


def judge_duel(
    tally: Tally,
    test: SequentialTest,
    warnings: Iterable[str] = (),
    max_faults: int = MatchSettings().max_faults,
    log: LogFile | None = None,
    unfinished: Path | None = None,
) -> Duel:
    """Return a duel's outcome. A bot is out if it has forfeited the last `max_faults` games.

    It takes the `log` to say in which parts of the game the gain lies. `unfinished` is its folder,
    if that has planned more games.
    """
    new, old = tally.sides
    bot, forfeits = tally.last_forfeits
    out = [bot] if forfeits >= max_faults and not test.decided else []
    extent = FINISHED
    if unfinished and not (test.decided or out):
        resume = command_line("arena", "resume", unfinished)
        warnings = [*warnings, f"The duel was stopped before a verdict. `{resume}` goes on."]
        extent = RunProgress(games_left=1)
    standings = summarise([tally], warnings, Measure.WIN_RATE)
    gain, gain_ci = gains([Match(tally)], new, old)
    by_part, by_part_ci = gains_by_part(log, new) if log else ({}, {})
    duel = Duel(
        **asdict(standings),
        verdict=test.verdict,
        new=new,
        old=old,
        margin=test.margin,
        no_worse=test.no_worse,
        llr=test.evidence,
        llr_bounds=(-BOUND, BOUND),
        gain_per_deal=gain,
        gain_per_deal_ci=gain_ci,
        gain_by_part=by_part,
        gain_by_part_ci=by_part_ci,
        caveat=None,
    )
    duel.headline = headline(_finding(duel) if duel.games else None, extent, out, [tally])
    duel.caveat = _caveat(duel) if duel.standings else None
    return duel
