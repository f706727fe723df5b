"""Picks a few games worth watching as a run's logs go by."""

from dataclasses import dataclass

from arena.store import LogFile
from referee.cribbage import parse_cards, show_points
from referee.formats import DealRecord, GameRecord, LogError, read_deals
from referee.match import Replay


@dataclass(frozen=True)
class Highlight:
    merit: tuple[int, ...]
    title: str
    why: str
    log: LogFile
    record: GameRecord


class Highlights:
    def __init__(self) -> None:
        self._best: dict[str, Highlight] = {}

    def chosen(self) -> list[Highlight]:
        order = ("Closest game", "Greatest comeback", "Best hand", "A forfeit")
        return [self._best[title] for title in order if title in self._best]

    def _bar(self, title: str) -> tuple[int, ...]:
        return self._best[title].merit if title in self._best else (0,)

    def consider(self, log: LogFile, record: GameRecord) -> None:
        def offer(title: str, merit: tuple[int, ...], why: str) -> None:
            if merit > self._bar(title):
                Replay(log.header.rules, record).run()  # only a sound game is shown
                self._best[title] = Highlight(merit, title, why, log, record)

        try:
            deals = read_deals(record)
            if fault := record.fault:
                offer("A forfeit", (1 + bool(fault.request), len(deals)), fault.kind)
                return
            sides, winner = log.header.rules.sides, record.winner
            leads = [
                deal.scores[winner] - max(deal.scores[:winner] + deal.scores[winner + 1 : sides])
                for deal in deals
            ]
            margin = leads[-1]
            closeness = (10_000 - margin, -sum(map(abs, leads)))
            offer("Closest game", closeness, f"won by {margin}")
            offer("Greatest comeback", (-min(leads),), f"from {-min(leads)} behind")
            before = [0] * len(record.seats)
            for deal in deals:
                for seat, score in enumerate(deal.scores):
                    # Most hands are ruled out, uncounted, by what the seat made in all the deal.
                    if (score - before[seat],) > self._bar("Best hand"):
                        points = _hand(deal, seat)
                        offer("Best hand", (points,), f"{points} points")
                before = deal.scores
        except (LogError, ValueError, IndexError, KeyError):
            return  # `arena replay --verify` is the place to hear what is wrong with it


def _hand(deal: DealRecord, seat: int) -> int:
    thrown = parse_cards(deal.thrown[seat] or "")
    kept = [card for card in parse_cards(deal.hands[seat]) if card not in thrown]
    return show_points(kept, parse_cards(deal.starter or "")[0])
