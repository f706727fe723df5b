"""A server on this machine that stands in for language models."""

import json
import re
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count

KEY = "sk-a-secret-of-the-test"


def legal_move(prompt):
    size = 2 if "two cards" in prompt else 1
    return " ".join(re.findall("from: (.*)", prompt)[-1].split()[:size])


def completion(content, finish="stop", usage=None, **fields):
    choice = {
        "message": {"role": "assistant", "content": content, **fields},
        "finish_reason": finish,
    }
    tokens = {"prompt_tokens": 100, "completion_tokens": 10, "total_tokens": 110}
    return {"model": "mock-2026", "choices": [choice], "usage": tokens | (usage or {})}


def sound(call, prompt):
    return completion(f"MOVE: {legal_move(prompt)}")


def failure(status, message, headers=None, **fields):
    return status, {"error": {"message": message, **fields}}, headers or {}


class Handler(BaseHTTPRequestHandler):
    """Sends what `server.answer` returns: a body, or a status with a body and headers."""

    def do_POST(self):
        server = self.server
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        server.asked.append(body | {"key": self.headers["Authorization"]})
        reply = server.answer(next(server.calls), body["messages"][-1]["content"])
        status, reply, headers = reply if isinstance(reply, tuple) else (200, reply, {})
        with suppress(OSError):  # its client has gone
            self.send_response(status)
            for name, value in {"Content-Type": "application/json", **headers}.items():
                self.send_header(name, value)
            self.end_headers()
            for piece in [json.dumps(reply)] if isinstance(reply, dict) else reply:
                self.wfile.write(piece.encode())

    def log_message(self, *_):
        pass


class Server(ThreadingHTTPServer):
    request_queue_size = 512
    block_on_close = False


@contextmanager
def serving(answer=sound):
    with Server(("127.0.0.1", 0), Handler) as server:
        server.calls, server.asked, server.answer = count(), [], answer
        server.url = f"http://127.0.0.1:{server.server_port}/v1"
        threading.Thread(target=server.serve_forever, args=[0.02]).start()
        try:
            yield server
        finally:
            server.shutdown()
