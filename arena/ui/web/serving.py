"""Serve an application in a nursery. A client can end only its own connection."""

import socket
from typing import Any

import trio
from hypercorn.app_wrappers import ASGIWrapper
from hypercorn.config import Config
from hypercorn.trio.tcp_server import TCPServer
from hypercorn.trio.worker_context import WorkerContext
from hypercorn.typing import ConnectionState
from starlette.types import ASGIApp

from arena.errors import BadInput
from referee.processes.system import OPEN_FILE_LIMIT

LOOPBACK = "127.0.0.1"
_SEND_SECONDS = 30  # for which a client may take nothing of what it is sent
_SILENT_SECONDS = 90  # for which nothing may pass either way
_CHUNK = 1 << 16  # bytes


def address_of(host: str, port: int) -> str:
    """Return the address at which others reach a server that listens on this host."""
    name = socket.gethostname() if host in ("0.0.0.0", "::") else host
    return f"http://{f'[{name}]' if ':' in name else name}:{port}/"


def listen(host: str, port: int) -> socket.socket:
    """Open a listening socket. Port 0 is any that is free."""
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host, port), family=family, backlog=1024)
    except OSError as error:
        raise BadInput(f"cannot listen on port {port} of {host}: {error.strerror}") from None


def _most_connections() -> int:
    """Return a limit that leaves most of our descriptors to files and workers."""
    return min(OPEN_FILE_LIMIT // 4, 1024)


class _Connection:
    """A client's stream, which ends if the client stalls or if it is cancelled."""

    def __init__(self, stream: trio.SocketStream) -> None:
        self.socket = stream.socket
        self.send_eof = stream.send_eof
        self.aclose = stream.aclose
        self.scope = trio.CancelScope()
        self._stream = stream
        self._note_progress()

    def _note_progress(self) -> None:
        self.scope.deadline = trio.current_time() + _SILENT_SECONDS

    async def receive_some(self, most: int) -> bytes:
        data = await self._stream.receive_some(most)
        self._note_progress()
        return data

    async def send_all(self, data: bytes) -> None:
        for start in range(0, len(data), _CHUNK):
            with trio.move_on_after(_SEND_SECONDS) as wait:
                await self._stream.send_all(data[start : start + _CHUNK])
            if wait.cancelled_caught:
                self.scope.cancel()
                raise trio.BrokenResourceError
            self._note_progress()

    async def close_when_cancelled(self) -> None:
        """Close the socket, which is the only way to end a write that Hypercorn has shielded."""
        try:
            await trio.sleep_forever()
        finally:
            self.socket.close()


async def serve(app: ASGIApp, listener: socket.socket) -> None:
    """Serve until cancelled. Nothing is logged, since an address may hold a secret."""
    config = Config()
    context = WorkerContext(None)
    most = _most_connections()
    config.errorlog = None
    config.include_server_header = False
    connections: set[_Connection] = set()
    wrapped: Any = ASGIWrapper(app)  # type: ignore[arg-type]

    async def serve_one(stream: trio.SocketStream) -> None:
        if len(connections) >= most:  # the one that has been silent longest makes room
            idlest = min(connections, key=lambda each: each.scope.deadline)
            connections.remove(idlest)
            idlest.scope.cancel()
        connection: Any = _Connection(stream)
        connections.add(connection)
        try:
            with connection.scope:
                async with trio.open_nursery() as nursery:
                    nursery.start_soon(connection.close_when_cancelled)
                    await TCPServer(wrapped, config, context, ConnectionState({}), connection).run()
                    nursery.cancel_scope.cancel()
        except* Exception:
            pass  # as Hypercorn raises on a malformed upgrade
        finally:
            connections.discard(connection)

    with trio.socket.from_stdlib_socket(listener) as listening:
        await trio.serve_listeners(serve_one, [trio.SocketListener(listening)])
