"""Route a league's server: its site, and each entrant's page behind a secret link."""

import mimetypes
import os
import secrets
import socket
from collections.abc import AsyncGenerator
from contextlib import closing, suppress
from functools import partial
from pathlib import Path
from typing import BinaryIO
from urllib.parse import urlsplit

import idna
import trio
from starlette.applications import Starlette
from starlette.datastructures import UploadFile
from starlette.exceptions import HTTPException
from starlette.formparsers import MultiPartException, MultiPartParser
from starlette.requests import ClientDisconnect, Request
from starlette.responses import (
    HTMLResponse,
    PlainTextResponse,
    RedirectResponse,
    Response,
    StreamingResponse,
)
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp, Receive, Scope, Send

from arena.entries.tools import InstalledTools
from arena.league.core.aliases import MAX_ALIAS
from arena.league.core.entrants import Entrant, Submission
from arena.league.owner import now
from arena.league.runner import EntrantStatus, LeagueRunner
from arena.league.upload_handler import RATES, Rejection, RejectReason
from arena.ui.web.guard import OriginGuard
from arena.ui.web.own_logs import write_own_logs
from arena.ui.web.redaction import Redaction
from arena.ui.web.rendering import render
from arena.workers import Workers
from referee.formats.text import megabytes
from referee.processes.system import open_and_delete

_STATUS = {
    RejectReason.LATE: 403,
    RejectReason.TOO_OFTEN: 429,
    RejectReason.TOO_LARGE: 413,
    RejectReason.OVER_QUOTA: 413,
    RejectReason.NO_FILE: 400,
    RejectReason.NOT_A_BOT: 422,
    RejectReason.BAD_ALIAS: 422,
    RejectReason.HOST_FAULT: 507,
}
_FORM_BYTES = 16 << 10  # that a form may hold beside its file
_SILENT_SECONDS = 60  # after which an upload that has stopped is given up
_NO_FILE = "No file came. Send it in the form field `bot`: curl -F bot=@mybot.zip LINK"


def link_to(address: str, secret: str) -> str:
    return f"{address}entry/{secret}"


class _Form(MultiPartParser):
    spool_max_size = 2 << 20  # past this a file waits on the disk, and each chunk costs a thread


class _OpenFileResponse(StreamingResponse):
    """Sends an open file whole, and closes it."""

    def __init__(self, file: BinaryIO, headers: dict[str, str], media_type: str) -> None:
        super().__init__(iter(partial(file.read, 1 << 16), b""), 200, headers, media_type)
        self._file = file

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        with self._file:
            await super().__call__(scope, receive, send)


def _as_sent(host: str) -> set[str]:
    """Return a host's name as it is written, and as a browser sends it."""
    forms = {host.lower()}
    with suppress(UnicodeError):
        forms.add(idna.encode(host, uts46=True).decode())
    return forms


async def _capped_body(request: Request, most: int) -> AsyncGenerator[bytes, None]:
    too_large = Rejection(RejectReason.TOO_LARGE, f"That is over the limit of {megabytes(most)}.")
    if int(request.headers.get("content-length", 0)) > most + _FORM_BYTES:
        raise too_large
    size = 0
    chunks = request.stream()
    while True:
        with trio.fail_after(_SILENT_SECONDS):
            chunk = await anext(chunks, None)
        if chunk is None:
            return
        size += len(chunk)
        if size > most + _FORM_BYTES:
            raise too_large
        yield chunk


class _Routes:
    def __init__(self, runner: LeagueRunner, host: str) -> None:
        self._runner = runner
        self._folder = runner.folder
        self._host = host
        self._tools = InstalledTools.here()
        self._packing = trio.Lock()
        self._redact = Redaction(runner.status())

    def hosts(self) -> list[str]:
        names = urlsplit(self._folder.config.url or "").hostname, self._host, socket.gethostname()
        return [form for name in names if name for form in _as_sent(name)]

    async def own_page(self, request: Request) -> Response:
        if not (status := self._runner.status_of(request.path_params["secret"])):
            raise HTTPException(404, "This link is nobody's. Ask the organiser for yours.")
        if request.method == "POST":
            return await self._take(request, status)
        if "logs" in request.query_params:
            return await self._logs(status.entrant)
        return self._page(status)

    def _page(self, status: EntrantStatus, rejection: Rejection | None = None) -> Response:
        terms = self._runner.league.record.terms
        page = render(
            "own.html",
            title=status.name,
            me=status.entrant.public_name,
            max_alias=MAX_ALIAS,
            status=status,
            entrant=status.entrant,
            summary=status.standings,
            rules=self._runner.league.rules,
            upload_size=self._folder.config.upload_size,
            is_open=not status.entrant.is_past_deadline(now()),
            is_extended=status.entrant.listing.deadline != terms.deadline,
            tools=self._tools,
            rates=RATES,
            rejection=rejection,
            redact=self._redact,
        )
        code = _STATUS[rejection.reason] if rejection else 200
        return HTMLResponse(page.encode(errors="replace"), code)

    async def _logs(self, entrant: Entrant) -> Response:
        path = self._folder.scratch / f"logs-{secrets.token_hex(8)}.zip"
        try:
            async with self._packing:
                with closing(Workers()) as workers:
                    await workers.call(write_own_logs, self._runner.status(), entrant.key, path)
            file = open_and_delete(path)
        except BaseException:
            path.unlink(missing_ok=True)
            raise
        headers = {"Content-Disposition": 'attachment; filename="logs.zip"'}
        headers["Content-Length"] = str(os.fstat(file.fileno()).st_size)
        return _OpenFileResponse(file, headers, "application/zip")

    async def _take(self, request: Request, status: EntrantStatus) -> Response:
        entrant = status.entrant
        is_browser = "text/html" in request.headers.get("accept", "")
        try:
            async with self._runner.uploads.turn(entrant):
                submission = await self._read_form(request, entrant)
        except Rejection as rejection:
            is_kept = rejection.reason is RejectReason.LATE
            if is_kept and is_browser:  # the page says so, and a reload must not send it again
                return RedirectResponse(request.path_params["secret"], 303)
            words = f"{'Late' if is_kept else 'Refused'}. {self._redact(rejection.message)}\n"
            plain = PlainTextResponse(words, _STATUS[rejection.reason])
            response = self._page(status, rejection) if is_browser else plain
            if rejection.wait:
                response.headers["Retry-After"] = str(rejection.wait)
            return response
        if is_browser:
            return RedirectResponse(request.path_params["secret"], 303)
        if not submission:
            return PlainTextResponse(f"Your bot is now shown as {entrant.public_name}.\n")
        received = f"{submission.received:%Y-%m-%d %H:%M:%S} UTC"
        return PlainTextResponse(f"Received at {received}. Open this link to follow its check.\n")

    async def _read_form(self, request: Request, entrant: Entrant) -> Submission | None:
        """Hand in what a form holds, unless that is a new alias."""
        uploads = self._runner.uploads
        body = _capped_body(request, self._folder.config.upload_size)
        try:
            parser = _Form(
                request.headers, body, max_files=1, max_fields=4, max_part_size=_FORM_BYTES
            )
            form = await parser.parse()
        except (MultiPartException, LookupError, ValueError, ClientDisconnect, trio.TooSlowError):
            raise Rejection(RejectReason.NO_FILE, _NO_FILE) from None
        except OSError:
            message = "The league's disk is full. Tell the organiser."
            raise Rejection(RejectReason.HOST_FAULT, message) from None
        try:
            if isinstance(file := form.get("bot"), UploadFile) and file.filename:
                return await uploads.hand_in(entrant, file.filename, file.file)
            if isinstance(version := form.get("version"), str):
                return await uploads.go_back(entrant, version)
            if isinstance(alias := form.get("alias"), str) and entrant.listing.private:
                await uploads.choose_alias(entrant, alias)
                return None
            raise Rejection(RejectReason.NO_FILE, _NO_FILE)
        finally:
            await form.close()

    async def not_found(self, request: Request, error: Exception) -> Response:
        """Answer with a page that links to the leaderboard, or waits for the first one."""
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
        """Skip Starlette's check for the folder, since the site may not have been written yet."""

    def file_response(
        self,
        full_path: str | os.PathLike[str],
        stat_result: os.stat_result,
        scope: Scope,
        status_code: int = 200,
    ) -> Response:
        """Send the file as it is now. It may have been replaced since its size was taken."""
        try:
            content = Path(full_path).read_bytes()
        except FileNotFoundError:
            raise HTTPException(404) from None
        return Response(content, status_code, media_type=mimetypes.guess_type(full_path)[0])


def league_app(runner: LeagueRunner, host: str) -> ASGIApp:
    routes = _Routes(runner, host)
    site = _Site(directory=os.path.abspath(runner.folder.site), html=True, check_dir=False)
    app = Starlette(
        routes=[
            Route("/entry/{secret}", routes.own_page, methods=["GET", "POST"]),
            Mount("/", site),
        ],
        exception_handlers={404: routes.not_found},
    )
    return OriginGuard(app, routes.hosts)
