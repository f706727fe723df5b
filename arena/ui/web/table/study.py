"""This module serves the pages beside the table: advice, drills, and the player's progress."""

import secrets
from contextlib import closing
from pathlib import Path
from typing import Annotated

import trio
from msgspec import Meta, Struct
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import Route

from arena.analysis import ENDGAME, Adviser, Part, read_position
from arena.errors import ArenaError
from arena.sitting import Drill, Drills, call_champion, progress_of
from arena.ui.terminal import drill_result, position, standing
from arena.ui.web.games import cards_with_symbols
from arena.ui.web.rendering import render
from arena.ui.web.table.messages import (
    Cards,
    checked_cards,
    json_response,
    position_to_try,
    read_body,
)
from arena.workers import Workers
from referee.cribbage import Card, Phase, Rules, in_order


class _Position(Struct):
    dealing: bool
    scores: tuple[int, int]
    hand: Cards
    starter: Annotated[list[Card], Meta(max_length=1)] = []
    thrown: Cards = []
    played: Cards = []


class _DrillAnswer(Struct):
    drill: str
    cards: Cards


def _advice(asked: _Position) -> dict[str, object]:
    given = asked.hand, asked.starter, asked.thrown, asked.played
    hand, starter, thrown, played = map(checked_cards, given)
    if (len(hand), len(starter)) not in ((6, 0), (4, 1)) or len(thrown) not in (0, 2):
        raise ValueError("give six cards, or else four with a starter and none or two thrown")
    of_the_play = {"starter": starter, "thrown": thrown, "played": played} if starter else {}
    view, _, notes = read_position(Rules(), asked.scores, asked.dealing, hand=hand, **of_the_play)
    adviser = Adviser(view, format_cards=cards_with_symbols)
    moves = adviser.throws() if view.phase is Phase.THROW else adviser.moves()
    return {"moves": moves, "count": view.count, "notes": notes}


def progress_html(home: Path) -> str:
    """Draw the body of the progress page. It is called in a worker, since it may take long."""
    found = progress_of(home, cards_with_symbols)
    return render(
        "table/progress_body.html",
        progress=found,
        parts=list(Part),
        endgame=ENDGAME,
        position=lambda view: position(view, cards_with_symbols),
        cards=cards_with_symbols,
    )


class StudyPages:
    """This serves the pages that need no game in progress."""

    def __init__(self, home: Path, has_table: bool, seed: str | None = None) -> None:
        self._seed = seed
        self._home = home
        self._has_table = has_table
        self._drills: Drills | None = None
        self._drill: tuple[str, Drill] | None = None  # the one that is set, with its name
        self._one_drill_at_a_time = trio.Lock()
        self._one_rating_at_a_time = trio.Lock()

    def routes(self) -> list[Route]:
        paths = ["/position", "/drill", "/progress", *([] if self._has_table else ["/"])]
        return [
            *(Route(path, self._page) for path in paths),
            Route("/advice", self._advice, methods=["POST"]),
            Route("/next-drill", self._next_drill),
            Route("/drill-answer", self._drill_answer, methods=["POST"]),
            Route("/progress-body", self._progress_body),
        ]

    def forget_record(self) -> None:
        """Have the player's games read again for the next drill, since there is a new one."""
        self._drills = None
        self._drill = None

    async def _page(self, request: Request) -> Response:
        name = request.url.path.strip("/") or "drill"
        values = {"title": name.capitalize(), "page": name, "has_table": self._has_table}
        return HTMLResponse(render(f"table/{name}.html", **values))

    async def _advice(self, request: Request) -> Response:
        return json_response(await call_champion(_advice, await read_body(request, _Position)))

    async def _begin_drills(self) -> Drills:
        return await call_champion(Drills, self._home, cards_with_symbols, self._seed)

    async def _next_drill(self, request: Request) -> Response:
        async with self._one_drill_at_a_time:
            drills = self._drills or await self._begin_drills()
            if not self._drill:
                self._drill = secrets.token_hex(8), await call_champion(drills.next_drill)
            self._drills = drills
            name, drill = self._drill
            words = {"introduction": drill.introduction, "standing": standing(drill.view)}
            facts = {"name": name, "notes": drills.notes, **words}
            return json_response(facts | position_to_try(drill.view))

    async def _drill_answer(self, request: Request) -> Response:
        answer = await read_body(request, _DrillAnswer)
        async with self._one_drill_at_a_time:
            if not (self._drills and self._drill and self._drill[0] == answer.drill):
                raise HTTPException(409, "That drill has been answered.")
            drills = self._drills
            (_, drill) = self._drill
            if (move := in_order(checked_cards(answer.cards))) not in drill.view.legal_moves():
                raise ValueError("that is not a legal move")
            verdict = await call_champion(drills.answer, drill, move)
            self._drill = None
            return json_response(
                {
                    "right": not verdict.is_mistake,
                    "result": drill_result(verdict, cards_with_symbols),
                    "why": verdict.why,
                    "tally": f"{drills.right} of {drills.asked} right so far.",
                }
            )

    async def _progress_body(self, request: Request) -> Response:
        async with self._one_rating_at_a_time:
            with closing(Workers()) as workers:
                try:
                    return json_response(await workers.call(progress_html, self._home))
                except ArenaError as error:
                    raise ValueError(str(error)) from None
