"""Keep a server to the hosts and the pages that it is meant for."""

import ipaddress
from collections.abc import Callable, Collection
from urllib.parse import urlsplit

import trio
from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "frame-ancestors 'self'",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}
_DRAIN_SECONDS = 1.0


def _is_ours(host: str, names: Collection[str]) -> bool:
    """Return whether a `Host` is ours.

    Any IP address counts, since another site can only rebind a name to this machine.
    """
    try:
        name = (urlsplit(f"//{host}").hostname or "").removesuffix(".")
        return name in ("localhost", *names) or bool(ipaddress.ip_address(name))
    except ValueError:
        return False


class OriginGuard:
    """Middleware that refuses requests from other sites, and marks every answer as private."""

    def __init__(self, app: ASGIApp, hosts: Callable[[], Collection[str]]) -> None:
        """Wrap `app`. `hosts` returns the names by which the server is known."""
        self._app = app
        self._hosts = hosts

    def _refusal(self, scope: Scope) -> str | None:
        headers = Headers(scope=scope)
        hosts = self._hosts()
        if not _is_ours(headers.get("host", ""), hosts):
            return "This server does not go by that name. A league's config can give it a `url`."
        if scope["method"] != "POST":
            return None
        # A program sends no `Origin`. A page that hides where it is from sends `null`.
        origin = headers["origin"].partition("//")[2] if "origin" in headers else headers["host"]
        is_own = origin == headers["host"] or origin.partition(":")[0] in hosts
        if not is_own or headers.get("sec-fetch-site") in ("cross-site", "same-site"):
            return "That was sent from another site's page."
        return None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await send({"type": "websocket.close"})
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
