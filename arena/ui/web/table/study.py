"""Serve the pages beside the table: positions, drills, and the player's progress."""

import secrets
from contextlib import closing
from pathlib import Path

import trio
from msgspec import Struct
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import Route

from arena.errors import ArenaError
from arena.sitting.coach import call_champion
from arena.sitting.drills import Drill, Drills
from arena.sitting.progress import progress_of
from arena.stats.by_part import ENDGAME
from arena.ui.web.games import cards_with_symbols
from arena.ui.web.rendering import render
from arena.ui.web.table.messages import (
    Cards,
    checked_cards,
    json_response,
    position_to_try,
    read_body,
)
from arena.ui.web.table.position import PositionPage
from arena.ui.wording.decisions import PARTS, drill_result, position, standing
from arena.workers import Workers
from referee.cribbage.cards import SUITS, in_order


class _DrillAnswer(Struct):
    """An answer with its whole drill, so that it can be judged after a restart too."""

    name: str
    drill: Drill
    cards: Cards


def progress_html(home: Path) -> str:
    """Draw the body of the progress page. It is called in a worker, since it may take long."""
    found = progress_of(home, cards_with_symbols)
    return render(
        "table/progress_body.html",
        progress=found,
        parts=PARTS,
        endgame=ENDGAME,
        position=lambda view: position(view, cards_with_symbols),
        cards=cards_with_symbols,
    )


class StudyPages:
    """The pages that need no game in progress."""

    def __init__(self, home: Path, has_table: bool, seed: str | None = None) -> None:
        self._seed = seed
        self._home = home
        self._has_table = has_table
        self._drills: Drills | None = None
        self._drill: tuple[str, Drill] | None = None  # the one that is set, with its name
        self._answered: set[str] = set()  # the names of drills
        self._one_drill_at_a_time = trio.Lock()
        self._one_rating_at_a_time = trio.Lock()

    def routes(self) -> list[Route]:
        paths = ["/position", "/drill", "/progress", *([] if self._has_table else ["/"])]
        return [
            *(Route(path, self._page) for path in paths),
            *PositionPage(self._home, self.forget_record).routes(),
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
            facts = {"name": name, "drill": drill, "notes": drills.notes, **words}
            return json_response(facts | position_to_try(drill.view))

    async def _drill_answer(self, request: Request) -> Response:
        answer = await read_body(request, _DrillAnswer)
        async with self._one_drill_at_a_time:
            if answer.name in self._answered:
                raise HTTPException(409, "That drill has been answered.")
            drill = answer.drill
            if sorted(drill.suits) != sorted(SUITS):
                raise ValueError("that is no drill")
            if (move := in_order(checked_cards(answer.cards))) not in drill.view.legal_moves():
                raise ValueError("that is not a legal move")
            self._drills = drills = self._drills or await self._begin_drills()
            verdict = await call_champion(drills.answer, drill, move)
            self._answered.add(answer.name)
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
