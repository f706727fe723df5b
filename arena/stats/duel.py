"""A duel's outcome."""

from collections.abc import Iterable

from msgspec.structs import asdict

from arena.stats.matches import Match
from arena.stats.perdeal import Gains, Interval, gains
from arena.stats.ranking import Measure
from arena.stats.sequential import BOUND, SequentialTest, verdicts_of
from arena.stats.standings import Standings, summarise
from arena.stats.tally import Tally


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

    @property
    def verdicts(self) -> tuple[str, str]:
        return verdicts_of(self.no_worse)

    @property
    def passed(self) -> bool:
        return self.verdict == self.verdicts[1]


def _headline(duel: Duel) -> str:
    margin = f"{duel.margin:g} point{'s' * (duel.margin != 1)} of win rate"
    return {
        "stronger": f"{duel.new} is stronger than {duel.old}",
        "not stronger": f"{duel.new} is not stronger than {duel.old} by {margin}",
        "no worse": f"{duel.new} is no worse than {duel.old}, to within {margin}",
        "worse": f"{duel.new} is worse than {duel.old}",
        "undecided": f"It is undecided whether {duel.new} is {duel.verdicts[1]} than {duel.old}",
    }[duel.verdict]


def _hold_to_verdict(duel: Duel) -> None:
    """Mark the standings as the verdict has it, and say why if the intervals look otherwise."""
    top = duel.standings[0]
    looks_apart = bool(top.apart_from_next)
    if duel.verdict in ("undecided", "stronger", "worse"):
        top.apart_from_next = duel.verdict != "undecided"
        if top.apart_from_next != looks_apart:
            duel.warnings.append(
                f"The intervals alone would {'' if looks_apart else 'not '}put {top.bot} ahead,"
                " but they hold only for a number of games that is fixed beforehand. A duel looks"
                " after every round, and its test allows for that, so go by the verdict."
            )
    elif looks_apart and (top.bot == duel.old) == duel.passed:
        duel.warnings.append(
            f"The intervals put {top.bot} ahead. The verdict says only that its lead is less than"
            " the margin."
        )


def judge_duel(tally: Tally, test: SequentialTest, warnings: Iterable[str] = ()) -> Duel:
    new, old = tally.sides
    standings = summarise([tally], warnings, Measure.WIN_RATE)
    gain, gain_ci = gains([Match(tally)], new, old)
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
    )
    duel.headline = _headline(duel)
    if duel.standings:
        _hold_to_verdict(duel)
    return duel
