"""A duel's outcome."""

from msgspec.structs import asdict

from arena.stats.matches import Match
from arena.stats.perdeal import Gains, Interval, gains
from arena.stats.sequential import BOUND, SequentialTest, verdicts_of
from arena.stats.standings import Standings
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


def judge_duel(standings: Standings, tally: Tally, test: SequentialTest) -> Duel:
    new, old = tally.sides
    gain, gain_ci = gains([Match(tally)], new, old)
    return Duel(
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
