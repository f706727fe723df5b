"""Keeping a league's secrets, and one entrant's words, out of what others are shown."""

import os
import re

import msgspec
from msgspec.structs import replace

from arena.league import LeagueStatus
from referee.formats import GameRecord, encode, read_deals


class Redaction:
    """Takes the seed and this machine's paths out of a text. Of a path it leaves the last name."""

    def __init__(self, status: LeagueStatus) -> None:
        self._folders = sorted(status.private_paths - {os.sep}, key=len, reverse=True)
        self._seed = status.league.record.seed

    def __call__(self, text: str) -> str:
        for folder in self._folders:  # these may have spaces in them
            text = text.replace(folder, "/…")
        paths = r"\w+://\S+|\w+@[\w.-]+:\S+|(?<![\w<.…])(?:/[^\s/'\"`<>]+)+/(?=[^\s/])|/…"
        text = re.sub(paths, "…/", text)
        return text.replace(self._seed, "…") if len(self._seed) > 5 else text

    def game(self, record: GameRecord, owner: str | None = None) -> GameRecord:
        """A game without any bot's standard error or stray output, but for its `owner`'s."""

        def own(seat: int, text: str | None) -> str:
            return self(text or "") if record.seats[seat] == owner else ""

        deals = record.deals
        if b'"comments"' in bytes(deals):
            said = read_deals(record)
            for deal in (deal for deal in said if deal.comments):
                deal.comments = {cards: self(text) for cards, text in (deal.comments or {}).items()}
            deals = msgspec.Raw(encode(said))
        if fault := record.fault:
            reply, stderr = own(fault.seat, fault.reply) or None, own(fault.seat, fault.stderr)
            fault = replace(fault, detail=self(fault.detail), reply=reply, stderr=stderr)
        causes = [
            replace(cause, detail=self(cause.detail), stderr=own(cause.seat, cause.stderr))
            for cause in record.restart_causes or ()
        ]
        return replace(record, deals=deals, fault=fault, restart_causes=causes or None)
