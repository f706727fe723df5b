"""Keep a league's secrets, and one entrant's words, out of what others are shown."""

import os
import re

import msgspec
from msgspec.structs import replace

from arena.league.leaderboard import LeagueStatus
from referee.formats.log import DealRecord, GameRecord, encode, read_deals


class Redaction:
    """Takes the seed and this machine's paths out of a text. Of a path it leaves the last name."""

    def __init__(self, status: LeagueStatus) -> None:
        folders = sorted(status.private_paths - {os.sep}, key=len, reverse=True)
        self._folders = "|".join(map(re.escape, folders)) or "(?!)"
        self._seed = status.league.record.seed

    def __call__(self, text: str) -> str:
        paths = r"\w+://\S+|\w+@[\w.-]+:\S+|(?<![\w<.])…?(?:/[^\s/'\"`<>]+)+/(?=[^\s/])"
        return re.sub(paths, "…/", self.own(text))

    def own(self, text: str) -> str:
        """Redact what a bot has written, for its owner. Paths of their own are left alone."""
        text = re.sub(rf"(?<![\w.-])(?:{self._folders})(?![\w-])", "…", text)
        return text.replace(self._seed, "…") if len(self._seed) > 5 else text

    def game(self, record: GameRecord, owner: str | None = None) -> GameRecord:
        """Return a game with nothing in it that a bot has written, but for its `owner`'s words."""

        def own(seat: int, text: str | None) -> str:
            return self.own(text or "") if record.seats[seat] == owner else ""

        def own_words(deal: DealRecord) -> DealRecord:
            holders = {card: seat for seat, hand in enumerate(deal.hands) for card in hand.split()}
            said = (deal.comments or {}).items()
            kept = {cards: own(holders[cards.split()[0]], text) for cards, text in said}
            comments = {cards: text for cards, text in kept.items() if text}
            return replace(deal, comments=comments or None, numbers=None)

        deals = record.deals
        if record.numbers or b'"comments"' in bytes(deals):
            deals = msgspec.Raw(encode(list(map(own_words, read_deals(record)))))
        if fault := record.fault:
            fault = replace(
                fault,
                detail=own(fault.seat, fault.detail),
                reply=own(fault.seat, fault.reply) or None,
                stderr=own(fault.seat, fault.stderr),
                comment=own(fault.seat, fault.comment or None) or msgspec.UNSET,
            )
        causes = [
            replace(each, detail=own(each.seat, each.detail), stderr=own(each.seat, each.stderr))
            for each in record.restart_causes or ()
        ]
        return replace(
            record, deals=deals, fault=fault, restart_causes=causes or None, numbers=None
        )
