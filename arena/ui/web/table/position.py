"""Serve the Position page: advice on a decision, a review of a deal, and the score sheets."""

from collections.abc import Callable
from datetime import date
from itertools import count
from pathlib import Path
from typing import Annotated

from msgspec import Meta, Struct
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from arena.analysis.advice import Adviser
from arena.analysis.score_sheets import add_deal, read_deal
from arena.analysis.typed_deals import read_position
from arena.errors import BadInput
from arena.sitting.coach import call_champion
from arena.sitting.record import sheets_of_player
from arena.ui.web.games import cards_with_symbols
from arena.ui.web.table.messages import Cards, checked_cards, json_response, read_body
from arena.ui.wording.decisions import position, what_it_cost
from arena.ui.wording.results import command
from referee.cribbage.cards import Card
from referee.cribbage.rules import MAX_TARGET, Rules
from referee.cribbage.view import Phase


class _Position(Struct):
    dealing: bool
    scores: tuple[int, int]
    hand: Cards
    starter: Annotated[list[Card], Meta(max_length=1)] = []
    thrown: Cards = []
    played: Cards = []
    target: Annotated[int, Meta(ge=1, le=MAX_TARGET)] = 121
    sheet: str = ""  # to add a whole deal to; a new one by default

    def as_on_a_sheet(self) -> dict[str, str]:
        cards = {key: getattr(self, key) for key in ("hand", "thrown", "starter", "played")}
        return {
            "scores": f"{self.scores[0]}-{self.scores[1]}",
            "crib": "mine" if self.dealing else "theirs",
            **{key: " ".join(checked_cards(some)) for key, some in cards.items() if some},
        }


def _advice(asked: _Position) -> dict[str, object]:
    given = asked.hand, asked.starter, asked.thrown, asked.played
    hand, starter, thrown, played = map(checked_cards, given)
    if (len(hand), len(starter)) not in ((6, 0), (4, 1)) or len(thrown) not in (0, 2):
        raise ValueError("give six cards, or else four with a starter and none or two thrown")
    of_the_play = {"starter": starter, "thrown": thrown, "played": played} if starter else {}
    rules = Rules(2, asked.target)
    view, _, notes = read_position(rules, asked.scores, asked.dealing, hand=hand, **of_the_play)
    adviser = Adviser(view, format_cards=cards_with_symbols)
    moves = adviser.throws() if view.phase is Phase.THROW else adviser.moves()
    return {"moves": moves, "count": view.count, "notes": notes}


def _review(asked: _Position) -> dict[str, object]:
    deal = read_deal(Rules(2, asked.target), 1, asked.as_on_a_sheet())
    decisions = []
    for each in deal.judgements:
        verdict = Adviser(each.view, format_cards=cards_with_symbols).verdict(each.move)
        decisions.append(
            {
                "verb": "played" if each.view.starter else "threw",
                "move": each.move,
                "position": f"As {position(each.view, cards_with_symbols)}.",
                "fault": what_it_cost(verdict, cards_with_symbols) if verdict.is_mistake else "",
                "why": verdict.why,
            }
        )
    return {"decisions": decisions, "notes": [f"{n[0].upper()}{n[1:]}." for n in deal.notes]}


class PositionPage:
    def __init__(self, home: Path, on_new_deal: Callable[[], None]) -> None:
        self._home = home
        self._on_new_deal = on_new_deal

    def routes(self) -> list[Route]:
        return [
            Route("/advice", self._advice, methods=["POST"]),
            Route("/deal-review", self._review, methods=["POST"]),
            Route("/sheets", self._sheets),
            Route("/add-deal", self._add_deal, methods=["POST"]),
        ]

    async def _advice(self, request: Request) -> Response:
        return json_response(await call_champion(_advice, await read_body(request, _Position)))

    async def _review(self, request: Request) -> Response:
        return json_response(await call_champion(_review, await read_body(request, _Position)))

    async def _sheets(self, request: Request) -> Response:
        return json_response(list(map(str, sheets_of_player(self._home))))

    def _sheet_for(self, name: str) -> Path:
        """Return one of the player's sheets, or with no name, the path for a new one."""
        if not name:
            paths = (self._home / f"game-{date.today()}-{number}.yaml" for number in count(1))
            return next(path for path in paths if not path.exists())
        if Path(name) not in sheets_of_player(self._home):
            raise ValueError("that score sheet is no longer there")
        return Path(name)

    def _add(self, asked: _Position) -> dict[str, object]:
        sheet = self._sheet_for(asked.sheet)
        try:
            number = add_deal(sheet, asked.target, asked.as_on_a_sheet())
        except BadInput as error:
            raise ValueError(f"the sheet cannot be read: {error}") from None
        return {"sheet": str(sheet), "deal": number, "review": command("review", sheet)}

    async def _add_deal(self, request: Request) -> Response:
        added = await call_champion(self._add, await read_body(request, _Position))
        self._on_new_deal()
        return json_response(added)
