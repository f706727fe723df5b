"""Pick a few games worth watching while a run's logs are read."""

import operator
from collections import defaultdict
from dataclasses import dataclass

import msgspec
from msgspec import Struct

from arena.store.logfile import LogFile
from bots.kit import show_points
from referee.fast import logged_decisions
from referee.formats.log import GameRecord
from referee.match.replay import Replay

CLOSEST = "Closest game"
COMEBACK = "Greatest comeback"
BEST_HAND = "Best hand"
FORFEIT = "A forfeit"


@dataclass(frozen=True)
class Highlight:
    merit: tuple[int, ...]
    title: str
    why: str
    log: LogFile
    record: GameRecord
    deal: int  # in which its moment is
    shown: int | None = None  # the seat whose show is that moment


class _Scores(Struct, gc=False):
    """Only a deal's scores, so that the rest is read only for a promising game."""

    scores: list[int]


class _Cards(Struct, gc=False):
    hands: list[str]
    thrown: list[str]
    starter: str


_SCORES = msgspec.json.Decoder(list[_Scores])
_EACH = msgspec.json.Decoder(list[msgspec.Raw])
_CARDS = msgspec.json.Decoder(_Cards)


class Highlights:
    def __init__(self, brief: bool = False) -> None:
        """Start looking. If `brief`, look only for the closest game and a forfeit."""
        self._brief = brief
        self._best: dict[str, Highlight] = {}
        self._bars: dict[str, tuple[int, ...]] = defaultdict(lambda: (0,))

    def chosen(self) -> list[Highlight]:
        order = CLOSEST, COMEBACK, BEST_HAND, FORFEIT
        return [self._best[title] for title in order if title in self._best]

    def consider(self, log: LogFile, record: GameRecord) -> None:
        # `arena replay --verify` is the place to hear what is wrong with a game.
        try:  # noqa: SIM105
            self._consider(log, record)
        except (ValueError, LookupError, TypeError, msgspec.DecodeError):
            pass

    def _consider(self, log: LogFile, record: GameRecord) -> None:
        scores = [deal.scores for deal in _SCORES.decode(record.deals)]
        if fault := record.fault:
            why = f"by {record.seats[fault.seat]}: {fault.kind}"
            self._offer(
                log, record, FORFEIT, (1 + bool(fault.request), len(scores)), why, len(scores)
            )
            return
        winner = record.winner
        if len(record.seats) == 3:
            leads = [each[winner] - max(each[winner - 1], each[winner - 2]) for each in scores]
        else:
            leads = [each[winner] - each[1 - winner] for each in scores]
        name = record.seats[winner]
        margin = leads[-1]
        worst = min(leads)
        if 10_000 - margin >= self._bars[CLOSEST][0]:
            closeness = 10_000 - margin, -sum(map(abs, leads))
            self._offer(log, record, CLOSEST, closeness, f"{name} wins by {margin}", len(leads))
        if self._brief:
            return
        if -worst > self._bars[COMEBACK][0]:
            why = f"{name} wins from {-worst} behind"
            self._offer(
                log, record, COMEBACK, (-worst,), why, min(leads.index(worst) + 2, len(leads))
            )
        if self._bars[BEST_HAND][0] < 29 and self._may_have_best_hand(record, scores):
            game = Replay(log.header.rules, record).run()
            points, number, seat = max(
                (points, deal.number, seat)
                for deal in (*game.past, game.deal)
                for seat, points in enumerate(deal.shown)
            )
            why = f"{points} points for {record.seats[seat]}"
            self._offer(log, record, BEST_HAND, (points,), why, number, seat)

    def _may_have_best_hand(self, record: GameRecord, scores: list[list[int]]) -> bool:
        """Return whether a game may hold a better hand than the best so far.

        Most hands are ruled out, uncounted, by what the seat made in the whole deal. That does not
        hold for the winner's last hand, since a score stops at the target.
        """
        bar = self._bars[BEST_HAND][0]
        sides = 3 if len(record.seats) == 3 else 2
        hands = [(len(scores) - 1, seat) for seat in range(record.winner, len(record.seats), sides)]
        for seat, track in enumerate(zip(*scores, strict=True)):
            made = list(map(operator.sub, track, (0, *track)))
            if max(made) > bar:
                hands += [(index, seat) for index, points in enumerate(made) if points > bar]
        deals = _EACH.decode(record.deals)
        return any(_hand(_CARDS.decode(deals[index]), seat) > bar for index, seat in hands)

    def _offer(
        self,
        log: LogFile,
        record: GameRecord,
        title: str,
        merit: tuple[int, ...],
        why: str,
        deal: int,
        shown: int | None = None,
    ) -> None:
        if merit > self._bars[title]:
            logged_decisions(log.header.rules, record)  # only a sound game is shown
            self._best[title] = Highlight(merit, title, why, log, record, deal, shown)
            self._bars[title] = merit


def _hand(deal: _Cards, seat: int) -> int:
    kept = [card for card in deal.hands[seat].split() if card not in deal.thrown[seat]]
    return show_points(kept, deal.starter)
