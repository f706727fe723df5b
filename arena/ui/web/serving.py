"""Serves one folder's files to this machine alone."""

import os
import socketserver
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from http import HTTPStatus
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from arena.errors import BadInput


class _Pages(SimpleHTTPRequestHandler):
    def translate_path(self, path: str) -> str:
        """What lies outside the folder, behind a link, is not found."""
        found = os.path.realpath(super().translate_path(path.replace("%00", "")).replace("\0", ""))
        return found if Path(found).is_relative_to(os.path.realpath(self.directory)) else ""

    def list_directory(self, path: "str | os.PathLike[str]") -> None:
        self.send_error(HTTPStatus.NOT_FOUND)

    def end_headers(self) -> None:
        self.send_header("Cache-Control", "no-store")
        super().end_headers()

    def log_message(self, *_: object) -> None:
        pass


class _Server(ThreadingHTTPServer):
    def handle_error(self, *_: object) -> None:
        """A reader who goes away is no news."""

    def server_bind(self) -> None:
        socketserver.TCPServer.server_bind(self)  # without asking a name server who we are


@contextmanager
def serving(folder: Path, port: int) -> Iterator[str]:
    """Gives the address. Port 0 is any that is free."""
    try:
        server = _Server(("127.0.0.1", port), partial(_Pages, directory=str(folder.absolute())))
    except OSError as error:
        raise BadInput(f"--serve cannot use port {port}: {error.strerror}") from None
    with server:
        threading.Thread(target=server.serve_forever, args=[0.1], daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_address[1]}/"
        finally:
            server.shutdown()
