"""Call a model's server.

The `openai` client makes the retries, and waits as the server's headers ask. This decides only
whether a failure is worth retrying, is the fault of one prompt, or must pause the run.
"""

import json
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from typing import Any

import openai
from openai.types.chat import ChatCompletionMessageParam

from bots.kit import Pause
from bots.llm.journal import Call
from referee.match.models import ModelSpec

_REFUSED = 400, 413, 422  # statuses that may be about one prompt
_RATE_LIMIT = 429
_SPENT = "insufficient_quota", "insufficient_balance", "billing_hard_limit_reached"
_CUT_OFF = {
    "length": "it was cut off at the limit on tokens",
    "content_filter": "the server's filter cut it off",
}


class PromptRefused(Exception):
    """The server will not take this prompt, though it may take others."""


class _GiveUp(BaseException):
    """Ends a call's attempts. The client would try again after any `Exception`."""


class _Attempts(threading.Thread):
    """One call with its retries, on a thread that can be left behind if the server hangs."""

    def __init__(self, call: Callable[[], str]) -> None:
        super().__init__(daemon=True)
        self._call = call
        self.body: Future[str] = Future()
        self.failure = ""  # the last, in the server's words
        self.outage_began: float | None = None
        self.is_unanswered = False  # whether its last request has had no response
        self.is_abandoned = False

    def run(self) -> None:
        try:
            self.body.set_result(self._call())
        except _GiveUp:
            self.body.set_exception(Pause(self.failure))
        except Exception as error:
            self.body.set_exception(error)


def _table(value: object) -> dict[str, Any]:
    """Return a JSON object, or the first of a list of them. Anything else is an empty one."""
    first = value[0] if isinstance(value, list) and value else value
    return first if isinstance(first, dict) else {}


def _parse(body: str) -> dict[str, Any]:
    with suppress(ValueError):
        return _table(json.loads(body))
    return {}


def _error_in(reply: dict[str, Any]) -> object:
    """Return the error that a reply reports, or that it has no message, if either is so."""
    choice = _table(reply.get("choices"))
    if error := reply.get("error") or choice.get("error"):
        return error
    if choice.get("finish_reason") == "error":
        return "the answer ended in an error"
    return None if _table(choice.get("message")) else "the reply holds no chat completion"


def _words_of(error: object) -> str:
    return str(_table(error).get("message") or error)


def _text_of(value: object) -> str:
    """Join the text in a message's field, which may be a list of parts."""
    if isinstance(value, list):
        return "\n".join(filter(None, map(_text_of, value)))
    if isinstance(value, dict):
        keys = "text", "thinking", "reasoning", "summary", "refusal"
        return _text_of([value.get(key) for key in keys])
    return value if isinstance(value, str) else ""


def _number(value: object) -> float | None:
    return value if isinstance(value, int | float) and 0 <= value < 1e12 else None


class Server:
    """One model's server. `on_wait` is told the cause whenever a call is to be tried again."""

    def __init__(
        self,
        model: ModelSpec,
        url: str,
        key: str,
        outage_seconds: float,
        on_wait: Callable[[str], None],
    ) -> None:
        self._model = model
        self._outage_seconds = outage_seconds
        self._on_wait = on_wait
        hooks: Any = {"request": [self._before_request], "response": [self._after_response]}
        self._client = openai.OpenAI(
            api_key=key or "none",
            base_url=url,
            max_retries=1000,
            http_client=openai.DefaultHttpxClient(event_hooks=hooks),
        )

    def _note_failure(self, cause: str, is_outage: bool) -> None:
        attempts = self._current()
        attempts.failure = cause
        attempts.outage_began = attempts.outage_began or time.monotonic() if is_outage else None
        if not attempts.is_abandoned:
            self._on_wait(cause)

    @staticmethod
    def _current() -> _Attempts:
        attempts = threading.current_thread()
        assert isinstance(attempts, _Attempts)
        return attempts

    def _before_request(self, request: object) -> None:
        attempts = self._current()
        if attempts.is_unanswered:
            self._note_failure(f"there is no answer from {self._model.server}", is_outage=True)
        began = attempts.outage_began
        if attempts.is_abandoned or (began and time.monotonic() - began > self._outage_seconds):
            raise _GiveUp
        attempts.is_unanswered = True

    def _after_response(self, response: Any) -> None:
        """Tell the client of the failures that it would judge wrongly by their status alone."""
        response.read()
        self._current().is_unanswered = False
        error = _error_in(_parse(response.text))
        if response.is_redirect or (response.is_success and not error):
            return
        if response.is_success:
            response.status_code = 502
        status = response.status_code
        is_timed = "retry-after" in response.headers or "retry-after-ms" in response.headers
        facts = _table(error)
        if facts.get("type") in _SPENT or facts.get("code") in _SPENT:
            response.headers["x-should-retry"] = "false"
        elif status in (408, 409, _RATE_LIMIT) or status >= 500 or (status == 402 and is_timed):
            response.headers["x-should-retry"] = "true"
            self._note_failure(_cause_of(response), is_outage=status not in (402, _RATE_LIMIT))

    def call(self, messages: list[ChatCompletionMessageParam], seconds: float) -> Call:
        """Return the model's answer, or raise `PromptRefused` or `Pause`."""
        create = self._client.chat.completions.with_raw_response.create
        model = self._model

        def post() -> str:
            reply = create(
                model=model.name, messages=messages, extra_body=model.params, timeout=seconds
            )
            return reply.text

        attempts = _Attempts(post)
        attempts.start()
        try:
            return self._read(_parse(attempts.body.result(seconds)))
        except TimeoutError:
            attempts.is_abandoned = True
            cause = attempts.failure or "the server was still working. Raise `move_time`"
            raise Pause(f"no answer came in {seconds:.0f} s: {cause}") from None
        except openai.APIStatusError as error:
            failure = PromptRefused if error.status_code in _REFUSED else Pause
            raise failure(_cause_of(error.response)) from None
        except (openai.OpenAIError, ValueError) as error:
            raise Pause(str(error)) from None

    def _read(self, reply: dict[str, Any]) -> Call:
        choice = _table(reply.get("choices"))
        message = _table(choice.get("message"))
        content = message.get("content")
        thoughts = [message.get("reasoning_content") or message.get("reasoning")]
        answers: list[object] = []
        for part in content if isinstance(content, list) else [content]:
            is_thought = _table(part).get("type", "text") not in ("text", "output_text", "refusal")
            (thoughts if is_thought or _table(part).get("thought") else answers).append(part)
        problem = _CUT_OFF.get(str(choice.get("finish_reason")), "")
        if refusal := _text_of(message.get("refusal")):
            answers.append(refusal)
            problem = "it was a refusal"
        usage = _table(reply.get("usage"))
        sent = int(_number(usage.get("prompt_tokens")) or 0)
        total = _number(usage.get("total_tokens")) or 0  # which alone may take in the thinking
        received = int(max(_number(usage.get("completion_tokens")) or 0, total - sent))
        cost = _number(usage.get("cost", usage.get("estimated_cost")))
        if cost is None and self._model.price and usage:
            cost = self._model.price.of(sent, received)
        served = str(reply.get("model") or "")[:200]
        return Call(
            "", 0, served, _text_of(thoughts), _text_of(answers), problem, sent, received, cost
        )


def _cause_of(response: Any) -> str:
    reply = _parse(response.text)
    error = reply.get("error") or reply.get("message") or reply.get("detail")
    said = _words_of(error or (_error_in(reply) if reply else response.text))
    return f"{' '.join(said.split())[:400]} (status {response.status_code})"
