"""The language model starter, against a server on this machine that stands in for a model."""

import json
import re
import runpy
import threading
import time
from collections import Counter
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from pathlib import Path

import pytest

from bots.kit import Pause, parse_request

KEY = "sk-a-secret-of-the-test"
THROW = "discard game=1 seat=0 dealer=1 scores=3,9 hand=AS,4D,5H,9S,TD,KC throw=2 random=7"


def legal_move(prompt):
    size = 2 if "two cards" in prompt else 1
    return " ".join(re.search("from: (.*)", prompt)[1].split()[:size])


class Model(BaseHTTPRequestHandler):
    def do_POST(self):
        server = self.server
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        server.waiting.add(self)
        server.most_at_once = max(server.most_at_once, len(server.waiting))
        status, said = server.answer(next(server.calls), body["messages"][-1]["content"])
        server.waiting.remove(self)
        server.statuses.append(status)
        choice = {"index": 0, "message": {"role": "assistant", "content": said}}
        reply = {"choices": [choice], "usage": {"total_tokens": 10}}
        data = json.dumps(reply if status == 200 else {"error": {"message": said}}).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Retry-After", "0.05")
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *_):
        pass


class Server(ThreadingHTTPServer):
    request_queue_size = 128


@pytest.fixture
def model(monkeypatch, arena):
    arena("new", "llm", "--lang", "llm")
    with Server(("127.0.0.1", 0), Model) as server:
        server.calls, server.waiting, server.statuses, server.most_at_once = count(), set(), [], 0
        server.answer = lambda call, prompt: (200, f"MOVE: {legal_move(prompt)}")
        monkeypatch.setenv("OPENAI_BASE_URL", f"http://127.0.0.1:{server.server_port}/v1")
        monkeypatch.setenv("OPENAI_API_KEY", KEY)
        monkeypatch.setenv("MODEL", "mock")
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        threading.Thread(target=server.serve_forever, args=[0.02]).start()
        yield server
        server.shutdown()


def starter():
    return runpy.run_path("llm/bot.py")


def test_it_is_rated_through_limits_errors_and_slow_empty_and_rambling_answers(model, arena):
    def unreliable(call, prompt):
        time.sleep(2.2 if call == 20 else 0.01)  # longer than the usual clock
        return {
            1: (429, "slow down"),
            3: (500, "oops"),
            5: (200, None),
            7: (200, f"With 5H and JD... {'hmm ' * 2000}{KEY}\n**Move:** {legal_move(prompt)}."),
        }.get(call % 11, (200, f"MOVE: {legal_move(prompt)}"))

    model.answer = unreliable
    figures = arena("rate", "llm", "--games", 4, "--target", 31, "--out", "o", "--json").json
    (rating,) = figures["ratings"]
    answered = Counter(model.statuses)[200]
    assert (rating["games"], rating["forfeits"]) == (4, 0)
    assert (rating["numbers"]["calls"], rating["numbers"]["tokens"]) == (answered, 10 * answered)
    assert rating["numbers"]["illegal_answers"] > 0
    assert model.most_at_once > 1
    stored = "".join(file.read_text() for file in Path("o").iterdir())
    assert "hmm " * 2000 in stored
    assert KEY not in stored


@pytest.mark.slow
def test_a_budget_pauses_the_run_and_no_call_is_bought_twice(model, arena, monkeypatch):
    monkeypatch.setenv("MAX_CALLS", "10")
    stopped = arena("rate", "llm", "--games", 8, "--target", 21, "--out", "o", status=1)
    assert "llm has paused: it has made its 10 calls" in stopped.err
    assert len(model.statuses) == 10
    monkeypatch.setenv("MAX_CALLS", "1000")
    (rating,) = arena("resume", "o", "--json").json["ratings"]
    assert rating["decisions"] == len(model.statuses)


@pytest.mark.parametrize(("status", "calls"), [(401, 1), (404, 1), (503, 3)])
def test_it_pauses_on_a_bad_key_and_on_a_lasting_outage(model, monkeypatch, status, calls):
    monkeypatch.setenv("OUTAGE_SECONDS", "0.12")
    model.answer = lambda call, prompt: (status, f"no use for {KEY}")
    with pytest.raises(Pause, match=rf"{status}.*no use for \[the key\]"):
        starter()["LanguageModel"]().discard(parse_request(THROW))
    assert len(model.statuses) == calls


def test_after_three_illegal_answers_it_moves_at_random_and_counts_that(model):
    model.answer = lambda call, prompt: (200, "MOVE: 2C 3C")
    request = parse_request(THROW)
    assert set(starter()["LanguageModel"]().discard(request)) < set(request.hand)
    assert request.numbers == {"calls": 3, "tokens": 30, "illegal_answers": 3, "random_moves": 1}


def test_it_reads_answers_as_models_write_them_and_states_the_position(model):
    names = starter()
    for answer in (
        "MOVE: AS TD",
        "move: as, 10d",
        "MOVE: 5H KC is poor.\nFinal move: **A♠ and 10♦**\nGood luck!",
        "As I see it, 5H is good, so:\nA of spades and 10 of diamonds",
    ):
        assert names["cards_in"](answer) == ["AS", "TD"]
    assert "you 3, your opponent 9" in names["position"](parse_request(THROW))
