"""Play the table's games, and answer their page."""

import socket
from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import msgspec
import trio
from msgspec import Meta, Struct
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, PlainTextResponse, Response
from starlette.routing import Route

from arena.errors import ArenaError, describe
from arena.sitting.coach import Debrief, call_champion
from arena.sitting.folder import SittingFolder
from arena.sitting.record import home_of
from arena.sitting.sitting import Sitting
from arena.ui.web.games import card_with_symbol
from arena.ui.web.guard import OriginGuard
from arena.ui.web.rendering import render
from arena.ui.web.serving import serve
from arena.ui.web.table.browser import BrowserPlayer, NewGame, PromptAnswer
from arena.ui.web.table.ending import ending
from arena.ui.web.table.messages import Cards, checked_cards, json_response, read_body
from arena.ui.web.table.study import StudyPages
from referee.cribbage.cards import in_order

_WAIT_SECONDS = 25  # for news, before a page is told to ask again


class _Options(Struct):
    coach: bool
    counts: bool


class _Retry(Struct):
    prompt: str
    mistake: Annotated[int, Meta(ge=0)]
    cards: Cards


class _TablePage:
    """The page at which a person plays."""

    def __init__(self, folder: SittingFolder) -> None:
        self._sitting = Sitting(folder, card_with_symbol)
        self._browser = BrowserPlayer(self._sitting)
        self._debrief: Debrief | None = None  # of the last game to end

    def routes(self) -> list[Route]:
        return [
            Route("/", self._page),
            Route("/state", self._state),
            Route("/hint", self._hint),
            Route("/answer", self._answer, methods=["POST"]),
            Route("/options", self._options, methods=["POST"]),
            Route("/retry", self._retry, methods=["POST"]),
        ]

    async def host(self, warn: Callable[[str], None], on_game_end: Callable[[], None]) -> None:
        """Play game after game, until cancelled."""
        while True:
            try:
                await self._play_one(warn, on_game_end)
            except NewGame:
                self._sitting.next_game()

    async def _play_one(self, warn: Callable[[str], None], on_end: Callable[[], None]) -> None:
        sitting = self._sitting
        browser = self._browser
        try:
            record = await sitting.play(browser)
        except (ArenaError, OSError) as error:
            warn(describe(error))
            await browser.ask("trouble", "go on", words=describe(error))
            return
        on_end()
        self._debrief = await call_champion(sitting.debrief, record)
        await browser.ask("over", ending=ending(sitting, record, self._debrief))

    async def preload_champion(self) -> None:
        """Load `champion` while the person looks at their first cards."""
        while not self._browser.prompt:
            await self._browser.wait_for_change(self._browser.version)
        await trio.sleep(0.1)  # the page is given its prompt first
        if self._browser.prompt and (view := self._browser.prompt.view):
            await call_champion(self._sitting.coach.hint, view)

    async def _page(self, request: Request) -> Response:
        page = render("table/table.html", title="The table", page="table", has_table=True)
        return HTMLResponse(page)

    async def _state(self, request: Request) -> Response:
        with trio.move_on_after(_WAIT_SECONDS):
            await self._browser.wait_for_change(request.query_params.get("seen", ""))
        return json_response(self._browser.state())

    async def _answer(self, request: Request) -> Response:
        if not self._browser.answer(await read_body(request, PromptAnswer)):
            raise HTTPException(409, "The game has moved on.")
        return json_response({})

    async def _options(self, request: Request) -> Response:
        options = await read_body(request, _Options)
        record = self._sitting.folder.record
        record.coach = options.coach
        record.counts = options.counts
        self._sitting.folder.save()
        self._browser.publish()
        return json_response({})

    async def _hint(self, request: Request) -> Response:
        prompt = self._browser.prompt
        if not (prompt and prompt.view and prompt.name == request.query_params.get("prompt")):
            raise HTTPException(409, "The game has moved on.")
        self._sitting.note_hint()
        return json_response(await call_champion(self._sitting.coach.hint, prompt.view))

    async def _retry(self, request: Request) -> Response:
        asked = await read_body(request, _Retry)
        prompt = self._browser.prompt
        if not (self._debrief and prompt and (prompt.kind, prompt.name) == ("over", asked.prompt)):
            raise HTTPException(409, "The game has moved on.")
        move = in_order(checked_cards(asked.cards))
        for mistake in self._debrief.mistakes[asked.mistake :][:1]:
            if move in mistake.view.legal_moves():
                verdict = await call_champion(self._sitting.coach.judge, mistake.view, move)
                return json_response({"cost": verdict.cost, "right": not verdict.is_mistake})
        raise ValueError("that is not a legal move")


async def _refuse(request: Request, error: Exception) -> Response:
    words = describe(error)
    status = 507 if isinstance(error, OSError) else 400
    return PlainTextResponse(f"{words[:1].upper()}{words[1:]}.", status)


async def _serve_routes(routes: list[Route], listener: socket.socket) -> None:
    refusals = dict.fromkeys((ValueError, msgspec.DecodeError, OSError), _refuse)
    await serve(OriginGuard(Starlette(routes=routes, exception_handlers=refusals), tuple), listener)


async def serve_table(
    folder: SittingFolder, listener: socket.socket, warn: Callable[[str], None]
) -> None:
    """Serve until cancelled. `warn` is told of anything that stops a game from going on."""
    table = _TablePage(folder)
    study = StudyPages(home_of(folder.path), has_table=True)
    async with trio.open_nursery() as nursery:
        nursery.start_soon(_serve_routes, [*table.routes(), *study.routes()], listener)
        nursery.start_soon(table.preload_champion)
        await table.host(warn, study.forget_record)


async def serve_drills(home: Path, seed: str | None, listener: socket.socket) -> None:
    """Serve the drills and the pages beside them, with no game, until cancelled."""
    await _serve_routes(StudyPages(home, has_table=False, seed=seed).routes(), listener)
