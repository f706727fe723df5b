"""Whatever a client does ends its own connection alone. Each server here is the test's own."""

import contextlib
import io
import signal
import socket
import zipfile
from pathlib import Path
from urllib.parse import urlsplit

import pytest
import trio
from starlette.responses import PlainTextResponse

from arena.ui.web.contest import _Site, league_app
from arena.ui.web.serving import LOOPBACK, listen, serve
from leagues import Server, contest_config, edit_config, links, until, zipped
from support import league_config
from tables import Table

GET = b"GET / HTTP/1.1\r\nHost: localhost\r\n"
MALFORMED = [
    GET + b"Connection: Upgrade, HTTP2-Settings\r\nUpgrade: h2c\r\nHTTP2-Settings: x\r\n\r\n",
    GET + "Connection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Protocol: é\r\n\r\n".encode(),
    b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n\xff\xff\xff\xff\xff\xff\xff\xff\xff",
    b"\x16\x03\x01 not HTTP at all\r\n\r\n",
]


async def small_site(scope, receive, send):
    if scope["path"] == "/raise":
        raise RuntimeError
    await PlainTextResponse("x" * (30 << 20 if scope["path"] == "/large" else 1))(
        scope, receive, send
    )


@contextlib.asynccontextmanager
async def serving(app):
    listener = listen(LOOPBACK, 0)
    async with trio.open_nursery() as nursery:
        nursery.start_soon(serve, app, listener)
        yield listener.getsockname()[1]
        nursery.cancel_scope.cancel()


async def exchange(port, request):
    """Give all that comes back before the server hangs up."""
    async with await trio.open_tcp_stream(LOOPBACK, port) as stream:
        await stream.send_all(request)
        answer = b""
        with contextlib.suppress(trio.BrokenResourceError), trio.move_on_after(5):
            if b"Connection: close" not in request:
                await stream.send_eof()
            async for chunk in stream:
                answer += chunk
        return answer


async def ask(port, path, body=None, **headers):
    """Give the status and the body."""
    headers = {"Host": "localhost", "Connection": "close"} | headers
    headers |= {"Content-Length": len(body)} if body else {}
    lines = [f"{'POST' if body else 'GET'} {path} HTTP/1.1"]
    lines += [f"{name.replace('_', '-')}: {value}" for name, value in headers.items()]
    answer = await exchange(port, "\r\n".join([*lines, "", ""]).encode() + (body or b""))
    return int(answer.split()[1]), answer.partition(b"\r\n\r\n")[2]


@pytest.mark.parametrize("request_", [*MALFORMED, GET.replace(b"/ ", b"/raise ") + b"\r\n"])
async def test_a_malformed_request_or_a_handler_that_raises_ends_one_connection(request_):
    async with serving(small_site) as port:
        await exchange(port, request_)
        assert await ask(port, "/") == (200, b"x")


async def test_a_client_that_stops_reading_does_not_keep_the_server_from_stopping():
    with trio.fail_after(20):
        async with serving(small_site) as port:
            stalled = await trio.open_tcp_stream(LOOPBACK, port)
            await stalled.send_all(GET.replace(b"/ ", b"/large ") + b"\r\n")
            assert (await stalled.receive_some(12)).endswith(b"200")
            await trio.sleep(0.2)
    await stalled.aclose()


async def test_silent_connections_make_room_for_one_that_asks(monkeypatch):
    monkeypatch.setattr("arena.ui.web.serving._most_connections", lambda: 3)
    async with serving(small_site) as port:
        silent = [await trio.open_tcp_stream(LOOPBACK, port) for _ in range(5)]
        assert await ask(port, "/") == (200, b"x")
        assert await silent[0].receive_some() == b""
        for stream in silent:
            await stream.aclose()


def form(data):
    head = b'--B\r\nContent-Disposition: form-data; name="bot"; filename="bot.zip"\r\n\r\n'
    return head + data + b"\r\n--B--\r\n"


FORM = {"Content_Type": "multipart/form-data; boundary=B"}


def with_server(stand_in, act):
    async def serve_and_act(runner):
        async with serving(league_app(runner, LOOPBACK)) as port:
            await until(lambda: runner._player.played)
            await act(port)

    stand_in.running(serve_and_act)


def test_a_contest_answers_to_its_own_host_and_to_its_own_forms(stand_in):
    contest_config(bots=["random", "greedy"], url="http://bücher.example/")
    printed = stand_in.arena("league", "league.yaml", "--out", "league", "--links").out
    link = urlsplit(printed.splitlines()[1].split(",")[1]).path

    async def act(port):
        own = {"Host": "xn--bcher-kva.example", "Origin": "http://xn--bcher-kva.example"}
        assert (await ask(port, link, form(zipped()), **FORM, **own))[0] == 200
        assert (await ask(port, link, form(zipped()), **FORM, Origin="null"))[0] == 403
        for body in (b"--B\r\n\r\n", b"--B\r\nno colon\r\n\r\nx\r\n--B--", b"other"):
            assert (await ask(port, link, body, **FORM))[0] == 400
        status, logs = await ask(port, f"{link}?logs", Range="bytes=99999999-")
        assert (status, zipfile.ZipFile(io.BytesIO(logs)).testzip()) == (200, None)
        assert not list(Path("league/scratch").glob("*.zip"))

    with_server(stand_in, act)


def test_a_league_with_no_entrants_refuses_a_foreign_host(stand_in):
    league_config(["random", "greedy"])

    async def act(port):
        assert (await ask(port, "/", Host="example.org"))[0] == 403
        edit_config(url="https://example.org/")
        while (await ask(port, "/", Host="example.org"))[0] != 200:
            await trio.sleep(0.1)

    with_server(stand_in, act)


def send_each_malformed_request(port):
    for request in MALFORMED:
        with socket.create_connection((LOOPBACK, port)) as client:
            client.sendall(request)
            client.shutdown(socket.SHUT_WR)
            with contextlib.suppress(ConnectionError):
                client.recv(100)


def test_the_league_outlasts_malformed_requests_and_stops_beside_a_stalled_client(no_strays):
    contest_config()
    link = links()["ada"]
    with Server() as server:
        port = urlsplit(server.address).port
        send_each_malformed_request(port)
        assert server.ask(link).status == 200
        server.wait_for("/", "What changed lately")
        Path("league/site/large.html").write_bytes(b"x" * (30 << 20))
        with socket.create_connection((LOOPBACK, port)) as stalled:
            stalled.sendall(GET.replace(b"/ ", b"/large.html ") + b"\r\n")
            assert stalled.recv(12).endswith(b"200")
            server.process.send_signal(signal.SIGTERM)
            server.process.wait(20)


def test_the_table_outlasts_malformed_requests(no_strays):
    with Table("greedy") as table:
        send_each_malformed_request(table.port)
        assert table.state()["prompt"]


def test_a_page_that_is_replaced_as_it_is_asked_for_is_sent_whole():
    page = Path("index.html")
    page.write_text("the old page")
    size_taken = page.stat()
    page.write_text("a new page, which is longer")
    response = _Site(directory=".").file_response(page, size_taken, {})
    assert response.body == b"a new page, which is longer"
    assert response.headers["content-length"] == str(len(response.body))
