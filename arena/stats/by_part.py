"""Split a duel's gain in win rate between the throws, the play and the endgame.

Champion's table gives the winning chance before each deal. A deal's change in it is shared between
the points that were pegged and those that were shown, which the throws decide. All that happens
from the first deal of the endgame is the endgame's. So the three parts add up to the whole gain.
"""

from collections.abc import Iterator
from statistics import fmean

from arena.stats.intervals import Interval, standard_error, student
from arena.store.logfile import LogFile
from bots.kit import show_points
from referee.cribbage.rules import Rules, left_of
from referee.formats.log import DealRecord, GameRecord, read_deals

ENDGAME = 25  # a decision is in the endgame when any side needs this many points or fewer
_MOST_ROUNDS = 5000  # in which the two bots played differently
_PARTS = "throws", "play", "endgame"


def _shown(rules: Rules, deal: DealRecord) -> list[int]:
    """Return each side's points in the show of a deal that was played to its end."""
    starter = deal.starter or ""
    thrown = [(cards or "").split() for cards in deal.thrown]
    points = [0] * rules.sides
    for seat, hand in enumerate(deal.hands):
        kept = [card for card in hand.split() if card not in thrown[seat]]
        points[rules.side_of(seat)] += show_points(kept, starter)
    crib = [card for cards in thrown for card in cards]
    points[rules.side_of(deal.dealer)] += show_points(crib, starter, crib=True)
    return points


def _gains_in(rules: Rules, record: GameRecord, bot: str) -> tuple[float, float, float]:
    from bots.champion import winning_chance  # which other runs need not load

    seat = record.seats.index(bot)
    deals = read_deals(record)
    scores = [0] * rules.players
    chance = winning_chance(scores, deals[0].dealer, seat, rules.target)
    throws = play = 0.0
    for deal in deals[:-1]:
        if rules.target - max(scores) <= ENDGAME:
            break
        shown = _shown(rules, deal)
        dealer = left_of(deal.dealer, rules.players)
        unpegged = [score + shown[rules.side_of(place)] for place, score in enumerate(scores)]
        after_shows = winning_chance(unpegged, dealer, seat, rules.target)
        scores = deal.scores
        throws += after_shows - chance
        chance = winning_chance(scores, dealer, seat, rules.target)
        play += chance - after_shows
    return throws, play, (record.seats[record.winner] == bot) - chance


def _rounds(log: LogFile, bot: str) -> Iterator[list[float]]:
    """Yield a bot's gain in each part, for each whole round that had no forfeit."""
    waiting: dict[int, GameRecord] = {}
    differing = 0
    for record in log.games():
        first = waiting.pop(record.round, None)
        if not first:
            waiting[record.round] = record
        elif first.fault or record.fault:
            continue
        elif first.deals == record.deals:
            yield [0.0] * len(_PARTS)
        else:
            both = (_gains_in(log.header.rules, game, bot) for game in (first, record))
            yield [fmean(part) for part in zip(*both, strict=True)]
            differing += 1
            if differing == _MOST_ROUNDS:
                return


def gains_by_part(log: LogFile, bot: str) -> tuple[dict[str, float], dict[str, Interval]]:
    """Return the gains with their 95% intervals. It takes two rounds to give any."""
    rounds = list(_rounds(log, bot))
    gains = {}
    intervals = {}
    if len(rounds) > 1:
        for part, values in zip(_PARTS, zip(*rounds, strict=True), strict=True):
            mean = fmean(values)
            error = standard_error([value - mean for value in values]) / len(values)
            half_width = student(len(values) - 1) * error
            gains[part] = round(mean, 6)
            intervals[part] = round(mean - half_width, 6), round(mean + half_width, 6)
    return gains, intervals
