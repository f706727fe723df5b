"""The table's server: its two pages, what they ask of it, and the games that it holds."""

import socket
from collections.abc import Callable
from typing import Annotated, TypeVar

import msgspec
import trio
from msgspec import Meta, Struct
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, PlainTextResponse, Response
from starlette.routing import Route

from arena.analysis import Adviser, evaluate, read_position
from arena.errors import ArenaError, describe
from arena.sitting import Debrief, Sitting, SittingFolder, ask_judge, debrief, hint, judge_move
from arena.ui.web.games import with_sign, with_signs
from arena.ui.web.guard import Guard
from arena.ui.web.rendering import render
from arena.ui.web.serving import serve
from arena.ui.web.table.browser import Answer, Browser, NewGame
from arena.ui.web.table.ending import ending
from referee.cribbage import Card, Phase, Rules, in_order, parse_cards

_T = TypeVar("_T")
_WAIT_SECONDS = 25  # for news, before a page is told to ask again
_MOST_BYTES = 4096  # of a request's body
_Cards = Annotated[list[Card], Meta(max_length=8)]


class _Options(Struct):
    coach: bool
    counts: bool


class _Retry(Struct):
    prompt: str
    mistake: Annotated[int, Meta(ge=0)]
    cards: _Cards


class _Position(Struct):
    dealing: bool
    scores: tuple[int, int]
    hand: _Cards
    starter: Annotated[list[Card], Meta(max_length=1)] = []
    thrown: _Cards = []
    played: _Cards = []


def _json(value: object) -> Response:
    return Response(msgspec.json.encode(value), media_type="application/json")


async def _read(request: Request, kind: type[_T]) -> _T:
    """Only JSON is taken, which a browser lets no other site's page send."""
    if request.headers.get("content-type") != "application/json":
        raise HTTPException(415, "Send application/json.")
    if not 0 < int(request.headers.get("content-length", 0)) <= _MOST_BYTES:
        raise HTTPException(413, f"Send up to {_MOST_BYTES} bytes, and state their length.")
    return msgspec.json.decode(await request.body(), type=kind)


def _cards(given: list[Card]) -> list[Card]:
    return parse_cards(" ".join(given))


def _advice(asked: _Position) -> dict[str, object]:
    hand, starter, thrown, played = map(
        _cards, (asked.hand, asked.starter, asked.thrown, asked.played)
    )
    if (len(hand), len(starter)) not in ((6, 0), (4, 1)) or len(thrown) not in (0, 2):
        raise ValueError("give six cards, or else four with a starter and none or two thrown")
    cards = {"hand": hand, "starter": starter, "thrown": thrown, "played": played}
    view, _, notes = read_position(
        Rules(), asked.scores, asked.dealing, **(cards if starter else {"hand": hand})
    )
    adviser = Adviser(view, spell=with_signs)
    moves = adviser.throws() if view.phase is Phase.THROW else adviser.moves()
    return {"moves": moves, "count": view.count, "notes": notes}


class _Table:
    def __init__(self, folder: SittingFolder) -> None:
        self._sitting = Sitting(folder, with_sign)
        self._browser = Browser(self._sitting)
        self._debrief: Debrief | None = None  # of the last game to end

    async def host(self, warn: Callable[[str], None]) -> None:
        """Play game after game, until cancelled."""
        sitting, browser = self._sitting, self._browser
        while True:
            try:
                try:
                    record = await sitting.play(browser)
                except (ArenaError, OSError) as error:
                    warn(describe(error))
                    await browser.ask("trouble", "go on", words=describe(error))
                    continue
                self._debrief = await ask_judge(debrief, sitting.rules, record, sitting.opening)
                facts = await ask_judge(ending, sitting, record, self._debrief)
                await browser.ask("over", ending=facts)
            except NewGame:
                sitting.next_game()

    async def wake_the_coach(self) -> None:
        """Load `champion` while the person looks at their first cards."""
        while not self._browser.prompt:
            await self._browser.wait_for_change(self._browser.version)
        if view := self._browser.prompt.view:
            await ask_judge(evaluate, [view])

    async def page(self, request: Request) -> Response:
        is_table = request.url.path == "/"
        template, title = ("table", "The table") if is_table else ("position", "A position")
        return HTMLResponse(render(f"table/{template}.html", title=title, is_table=is_table))

    async def state(self, request: Request) -> Response:
        with trio.move_on_after(_WAIT_SECONDS):
            await self._browser.wait_for_change(request.query_params.get("seen", ""))
        return _json(self._browser.state())

    async def answer(self, request: Request) -> Response:
        if not self._browser.answer(await _read(request, Answer)):
            raise HTTPException(409, "The game has moved on.")
        return _json({})

    async def options(self, request: Request) -> Response:
        options, record = await _read(request, _Options), self._sitting.folder.record
        record.coach, record.counts = options.coach, options.counts
        self._sitting.folder.save()
        self._browser.publish()
        return _json({})

    async def hint(self, request: Request) -> Response:
        prompt = self._browser.prompt
        if not (prompt and prompt.view and prompt.name == request.query_params.get("prompt")):
            raise HTTPException(409, "The game has moved on.")
        self._sitting.note_hint()
        return _json(await ask_judge(hint, prompt.view, with_signs))

    async def retry(self, request: Request) -> Response:
        asked, prompt = await _read(request, _Retry), self._browser.prompt
        if not (self._debrief and prompt and (prompt.kind, prompt.name) == ("over", asked.prompt)):
            raise HTTPException(409, "The game has moved on.")
        move = in_order(_cards(asked.cards))
        for mistake in self._debrief.mistakes[asked.mistake :][:1]:
            if move in mistake.view.legal_moves():
                verdict = await ask_judge(judge_move, mistake.view, move, with_signs)
                return _json({"cost": verdict.cost})
        raise ValueError("that is not a legal move")

    async def advice(self, request: Request) -> Response:
        return _json(await ask_judge(_advice, await _read(request, _Position)))


async def _refuse(request: Request, error: Exception) -> Response:
    words = describe(error)
    return PlainTextResponse(
        f"{words[:1].upper()}{words[1:]}.", 507 if isinstance(error, OSError) else 400
    )


async def serve_table(
    folder: SittingFolder, listener: socket.socket, warn: Callable[[str], None]
) -> None:
    """Serve until cancelled. `warn` is told of anything that stops a game from going on."""
    table = _Table(folder)
    posts = table.answer, table.options, table.retry, table.advice
    app = Starlette(
        routes=[
            *(Route(path, table.page) for path in ("/", "/position")),
            *(Route(f"/{each.__name__}", each) for each in (table.state, table.hint)),
            *(Route(f"/{each.__name__}", each, methods=["POST"]) for each in posts),
        ],
        exception_handlers=dict.fromkeys((ValueError, msgspec.DecodeError, OSError), _refuse),
    )
    async with trio.open_nursery() as nursery:
        nursery.start_soon(serve, Guard(app, tuple), listener)
        nursery.start_soon(table.wake_the_coach)
        await table.host(warn)
