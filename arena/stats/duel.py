"""A duel's outcome."""

from msgspec import Struct
from msgspec.structs import asdict, astuple

from arena.stats.sequential import BOUND, SequentialTest
from arena.stats.standings import Standings


class Gains(Struct):
    """The new bot's points a deal over the old one's, dealing every other time."""

    play: float
    hand: float
    crib: float


class Duel(Standings):
    verdict: str
    new: str
    old: str
    margin: float
    llr: float
    llr_bounds: tuple[float, float]
    gain_per_deal: Gains | None


def judge_duel(standings: Standings, test: SequentialTest, new: str, old: str) -> Duel:
    points = {row.bot: astuple(row.points_per_deal) for row in standings.standings}
    gains = None
    if points and None not in (*points[new], *points[old]):
        play, hand, crib, pone_play, pone_hand = (
            (ours - theirs) / 2 for ours, theirs in zip(points[new], points[old], strict=True)
        )
        gains = Gains(round(play + pone_play, 4), round(hand + pone_hand, 4), round(crib, 4))
    return Duel(
        **asdict(standings),
        verdict=test.verdict,
        new=new,
        old=old,
        margin=test.margin,
        llr=test.evidence,
        llr_bounds=(-BOUND, BOUND),
        gain_per_deal=gains,
    )
