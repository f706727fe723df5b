"""The routes of a league's server: its site, and each entrant's own page behind a secret link."""

import os
import secrets
import socket
from collections.abc import AsyncGenerator
from urllib.parse import urlsplit

import trio
from starlette.applications import Starlette
from starlette.background import BackgroundTask
from starlette.datastructures import UploadFile
from starlette.exceptions import HTTPException
from starlette.formparsers import MultiPartException, MultiPartParser
from starlette.requests import ClientDisconnect, Request
from starlette.responses import (
    FileResponse,
    HTMLResponse,
    PlainTextResponse,
    RedirectResponse,
    Response,
)
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp

from arena.entries import Offer
from arena.helper import call_in_process
from arena.league import RATES, Entrant, Grounds, LeagueRunner, Refusal, now
from arena.ui.web.ownlogs import write_own_logs
from arena.ui.web.redaction import Redaction
from arena.ui.web.rendering import render
from arena.ui.web.serving import Guard

_STATUS = {
    Grounds.LATE: 403,
    Grounds.TOO_OFTEN: 429,
    Grounds.TOO_LARGE: 413,
    Grounds.NO_FILE: 400,
    Grounds.NOT_A_BOT: 422,
    Grounds.OUR_FAULT: 507,
}
_FORM_BYTES = 16 << 10  # that a form may hold beside its file
_SILENT_SECONDS = 60  # after which an upload that has stopped is given up
_NO_FILE = "No file came. Send it in the form field `bot`: curl -F bot=@mybot.zip LINK"


def link_to(address: str, secret: str) -> str:
    return f"{address}entry/{secret}"


class _Form(MultiPartParser):
    spool_max_size = 2 << 20  # past this a file waits on the disk, and each chunk costs a thread


async def _capped_body(request: Request, most: int) -> AsyncGenerator[bytes, None]:
    too_large = Refusal(Grounds.TOO_LARGE, f"That is over the limit of {most / 2**20:g} MB.")
    if int(request.headers.get("content-length", 0)) > most + _FORM_BYTES:
        raise too_large
    size, chunks = 0, request.stream()
    while True:
        with trio.fail_after(_SILENT_SECONDS):
            chunk = await anext(chunks, None)
        if chunk is None:
            return
        if (size := size + len(chunk)) > most + _FORM_BYTES:
            raise too_large
        yield chunk


class _Routes:
    def __init__(self, runner: LeagueRunner, host: str) -> None:
        self._runner, self._league, self._host = runner, runner.league, host
        self._offer, self._packing = Offer.here(), trio.Lock()
        self._redact = Redaction(runner.snapshot())

    def hosts(self) -> list[str] | None:
        config = self._league.config
        if not (config.entrants or config.url):
            return None
        names = urlsplit(config.url or "").hostname, self._host, socket.gethostname()
        return [name.lower() for name in names if name]

    async def own_page(self, request: Request) -> Response:
        if not (entrant := self._runner.desk.entrant_with(request.path_params["secret"])):
            raise HTTPException(404, "This link is nobody's. Ask the organiser for yours.")
        if request.method == "POST":
            return await self._take(request, entrant)
        return await self._logs(entrant) if "logs" in request.query_params else self._page(entrant)

    def _page(self, entrant: Entrant, refusal: Refusal | None = None) -> Response:
        runner, league = self._runner, self._league
        page = render(
            "own.html",
            title=entrant.name,
            league=runner.league.config.title or league.path.resolve().name,
            config=league.config,
            limits=league.limits_of(entrant),
            rules=league.record.rules,
            entrant=entrant,
            inbox=runner.intake.inbox[entrant.key],
            activity=runner.intake.activity.get(entrant.name),
            has_setback=entrant.name in runner.intake.setbacks,
            is_open=not league.record.is_late(now()),
            summary=runner.standings,
            offer=self._offer,
            rates=RATES,
            refusal=refusal,
            redact=self._redact,
        )
        return HTMLResponse(
            page.encode(errors="replace"), _STATUS[refusal.grounds] if refusal else 200
        )

    async def _logs(self, entrant: Entrant) -> Response:
        file = self._league.scratch / f"logs-{secrets.token_hex(8)}.zip"
        async with self._packing:
            await call_in_process(write_own_logs, self._runner.snapshot(), entrant.name, file)
        return FileResponse(file, filename="logs.zip", background=BackgroundTask(file.unlink))

    async def _take(self, request: Request, entrant: Entrant) -> Response:
        is_browser = "text/html" in request.headers.get("accept", "")
        try:
            async with self._runner.desk.turn(entrant):
                said = await self._read_form(request, entrant)
        except Refusal as refusal:
            words = PlainTextResponse(
                f"Refused. {self._redact(refusal.message)}\n", _STATUS[refusal.grounds]
            )
            response = self._page(entrant, refusal) if is_browser else words
            if refusal.wait:
                response.headers["Retry-After"] = str(refusal.wait)
            return response
        if is_browser:
            return RedirectResponse(request.path_params["secret"], 303)
        return PlainTextResponse(f"{said} Open this link to follow its check.\n")

    async def _read_form(self, request: Request, entrant: Entrant) -> str:
        """Hand in what a form holds, and give the acknowledgement."""
        desk, body = self._runner.desk, _capped_body(request, self._league.config.upload_size)
        try:
            parser = _Form(
                request.headers, body, max_files=1, max_fields=4, max_part_size=_FORM_BYTES
            )
            form = await parser.parse()
        except (MultiPartException, KeyError, ClientDisconnect, trio.TooSlowError):
            raise Refusal(Grounds.NO_FILE, _NO_FILE) from None
        except OSError:
            raise Refusal(
                Grounds.OUR_FAULT, "The league's disk is full. Tell the organiser."
            ) from None
        try:
            if isinstance(file := form.get("bot"), UploadFile) and file.filename:
                upload = await desk.hand_in(entrant, file.filename, file.file)
            elif isinstance(version := form.get("version"), str):
                upload = await desk.go_back(entrant, version)
            else:
                raise Refusal(Grounds.NO_FILE, _NO_FILE)
        finally:
            await form.close()
        return f"Received at {upload.received:%Y-%m-%d %H:%M:%S} UTC."

    async def not_found(self, request: Request, error: Exception) -> Response:
        """A page that leads back to the leaderboard, or that waits for the first one."""
        path = request.scope["path"]
        is_early = path in ("/", "/index.html")
        detail = error.detail if isinstance(error, HTTPException) else "Not Found"
        if request.method == "POST":
            return PlainTextResponse(f"Refused. {detail}\n", 404)
        page = render(
            "notice.html",
            title="The league is starting" if is_early else "There is no such page",
            words="" if detail == "Not Found" else detail,
            is_early=is_early,
            top="../" * (path.count("/") - 1),
        )
        return HTMLResponse(page, 200 if is_early else 404)


class _Site(StaticFiles):
    async def check_config(self) -> None:
        """Nothing is checked, since the site may not have been written yet."""

    def is_not_modified(self, *_: object) -> bool:
        return False  # a page can change twice within the second that its date shows


def league_app(runner: LeagueRunner, host: str) -> ASGIApp:
    routes = _Routes(runner, host)
    site = _Site(directory=os.path.abspath(runner.league.site), html=True, check_dir=False)
    app = Starlette(
        routes=[
            Route("/entry/{secret}", routes.own_page, methods=["GET", "POST"]),
            Mount("/", site),
        ],
        exception_handlers={404: routes.not_found},
    )
    return Guard(app, routes.hosts)
