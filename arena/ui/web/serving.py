"""Serving an application from inside a nursery, to the hosts and pages that it is meant for."""

import ipaddress
import socket
from collections.abc import Callable, Collection
from urllib.parse import urlsplit

import trio
from hypercorn.config import Config
from hypercorn.trio import serve as serve_on_trio
from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from arena.errors import BadInput

LOOPBACK = "127.0.0.1"
_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "frame-ancestors 'self'",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}
_DRAIN_SECONDS = 1.0


def address_of(host: str, port: int) -> str:
    """The address at which others reach a server that listens on this host."""
    name = socket.gethostname() if host in ("0.0.0.0", "::") else host
    return f"http://{f'[{name}]' if ':' in name else name}:{port}/"


def listen(host: str, port: int) -> socket.socket:
    """A listening socket. Port 0 is any that is free."""
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host, port), family=family, backlog=1024)
    except OSError as error:
        raise BadInput(f"cannot listen on port {port} of {host}: {error.strerror}") from None


async def serve(app: ASGIApp, listener: socket.socket) -> None:
    """Serve until cancelled. Nothing is logged, since an address may hold a secret."""
    config = Config()
    config.bind, config.backlog = [f"fd://{listener.detach()}"], 1024
    config.errorlog, config.include_server_header, config.graceful_timeout = None, False, 0
    await serve_on_trio(app, config)  # type: ignore[arg-type]


def _is_ours(address: str, names: Collection[str]) -> bool:
    """Whether an address is ours. Another site can make its name lead here, but not a number."""
    try:
        host = urlsplit(address).hostname or ""
        return host in ("localhost", *names) or bool(ipaddress.ip_address(host))
    except ValueError:
        return False


class Guard:
    """Refuses requests that other sites' pages make, and marks every answer as private."""

    def __init__(self, app: ASGIApp, hosts: Callable[[], Collection[str] | None]) -> None:
        """`hosts` gives the names by which the server is known, or None if it holds no secret."""
        self._app, self._hosts = app, hosts

    def _refusal(self, scope: Scope) -> str | None:
        headers, hosts = Headers(scope=scope), self._hosts()
        if hosts is None:
            return None
        if not _is_ours(f"//{headers.get('host', '')}", hosts):
            return "This server does not go by that name. A league's config can give it a `url`."
        origin = headers.get("origin", "null")  # which is what a page with no referrer sends
        own = origin == "null" or origin.partition("//")[2] == headers.get("host")
        own = own or origin.partition("//")[2].partition(":")[0] in hosts
        if scope["method"] == "POST" and (not own or headers.get("sec-fetch-site") == "cross-site"):
            return "That was sent from another site's page."
        return None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        unread = scope["method"] == "POST"

        async def receive_noting_the_end() -> Message:
            nonlocal unread
            message = await receive()
            unread = bool(message.get("more_body"))
            return message

        async def send_marked(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
                with trio.move_on_after(_DRAIN_SECONDS):  # or a client that is refused may stall
                    while unread:
                        await receive_noting_the_end()
            await send(message)

        refusal = self._refusal(scope)
        app = PlainTextResponse(f"{refusal}\n", 403) if refusal else self._app
        await app(scope, receive_noting_the_end, send_marked)
