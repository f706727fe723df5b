"""Ask a model for each move, and again if its answer is not a legal one."""

import os
import random
import threading
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from msgspec.structs import replace
from openai.types.chat import ChatCompletionMessageParam

from bots.kit import Bot, Card, Discard, Pause, Play, Request, parse_request
from bots.llm.answers import BadAnswer, read_move, without_thinking
from bots.llm.journal import Call, Journal, Wait
from bots.llm.prompts import correction, prompt_for, question_of
from bots.llm.server import PromptRefused, Server
from referee.match.models import OPENAI_URL, URL_VARIABLE, ModelSetup

TRIES = 3  # for a legal answer
_QUOTED = 500  # characters of a bad answer, that are sent back with the correction
_HOPELESS = 10  # random moves, after which it pauses unless enough were the model's own
_LEAST_OWN_SHARE = 0.1
_TEST_THROW = "discard seat=0 dealer=1 scores={},0 hand=2C,5H,9D,TD,JS,KH throw=2"


def _setting(name: str, default: float) -> float:
    text = os.environ.get(name, default)
    try:
        return float(text)
    except ValueError:
        raise SystemExit(f"{name} must be a number, not {text!r}") from None


class LanguageModel(Bot):
    stateless = True

    def __init__(self, setup: ModelSetup) -> None:
        self.threads = max(int(_setting("CALLS_AT_ONCE", 32)), 1)
        self._most_calls = _setting("MAX_CALLS", 50_000)
        self._model = model = setup.model
        self._key = os.environ.get(model.key_env, "").strip()
        self._journal = Journal(Path(setup.journal) if setup.journal else None)
        self._changed = threading.Condition()  # guards the journal, and what follows it here
        self._in_flight = 0
        self._own_moves = 0
        self._random_moves: Counter[str] = Counter()  # by the last problem of each
        url = os.environ.get(URL_VARIABLE, model.server)
        outage = _setting("OUTAGE_SECONDS", 60)
        self._server = Server(model, url, self._key, outage, self._note_wait)

    def discard(self, request: Discard) -> Sequence[Card]:
        return self._choose(request)

    def play(self, request: Play) -> Card:
        return self._choose(request)[0]

    def _choose(self, request: Request) -> list[Card]:
        """Return a move, and note on the request all that was said and spent."""
        try:
            self._check_that_it_can_play()
            calls, problems, cards = self._ask(request)
        except Pause as pause:
            raise Pause(self._without_key(str(pause))) from None
        with self._changed:
            self._own_moves += bool(cards)
            self._random_moves.update([] if cards else problems[-1:])
        request.comment = _transcript(calls, problems, is_random=not cards)
        request.numbers = _numbers(calls, len(problems), is_random=not cards)
        question = question_of(request)
        return cards or random.Random(request.random).sample(question.choices, question.size)

    def _check_that_it_can_play(self) -> None:
        model = self._model
        if not self._key and model.server == OPENAI_URL:
            raise Pause(f"{model.key_env} is not set. Export the key for {model.server}")
        with self._changed:
            randoms = self._random_moves.total()
            is_hopeless = randoms >= _HOPELESS and self._own_moves < _LEAST_OWN_SHARE * randoms
            if is_hopeless and not os.environ.get("ALLOW_RANDOM_MOVES"):
                ((problem, _),) = self._random_moves.most_common(1)
                raise Pause(
                    f"it found no legal move in {randoms} of {randoms + self._own_moves} decisions."
                    f" Most often {problem}. Try another prompt, or a higher `max_tokens` under"
                    " `params`. To play on with random moves, export ALLOW_RANDOM_MOVES=yes"
                )

    def _ask(self, request: Request) -> tuple[list[Call], list[str], list[Card]]:
        """Return the calls, what was wrong with each bad answer, and any legal move."""
        deadline = time.monotonic() + 0.9 * request.move_ms / 1000
        question = question_of(request)
        prompt = prompt_for(self._model.prompt, request)
        messages: list[ChatCompletionMessageParam] = [{"role": "user", "content": prompt}]
        calls = []
        problems: list[str] = []
        refusals = 0
        for attempt in range(TRIES):
            try:
                call = self._call(request.line.partition(" more=")[0], attempt, messages, deadline)
            except PromptRefused as error:
                refusals += 1
                cause = self._without_key(str(error))
                call = Call("", attempt, problem=f"the server refused the prompt: {cause}")
            calls.append(call)
            try:
                if call.problem:
                    raise BadAnswer(call.problem)
                return calls, problems, read_move(call.answer, question.choices, question.size)
            except BadAnswer as problem:
                problems.append(str(problem))
            again = correction(problems[-1], question)
            messages = [{"role": "user", "content": f"{prompt}\n\n{again}"}]
            if not refusals and (said := without_thinking(call.answer).strip()[-_QUOTED:]):
                messages = [
                    {"role": "user", "content": prompt},
                    {"role": "assistant", "content": said},
                    {"role": "user", "content": again},
                ]
        if refusals == TRIES:
            self._check_that_others_are_taken(request, deadline)
        return calls, problems, []

    def _check_that_others_are_taken(self, refused: Request, deadline: float) -> None:
        """Pause if the server refuses other prompts too, as it does for a bad parameter."""
        for attempt in range(TRIES):
            line = _TEST_THROW.format((refused.random + attempt) % 100)
            prompt = prompt_for(self._model.prompt, parse_request(line))
            try:
                self._call("", attempt, [{"role": "user", "content": prompt}], deadline)
                return
            except PromptRefused as error:
                cause = error
        raise Pause(f"the server refuses every prompt: {cause}")

    def _call(
        self,
        request: str,
        attempt: int,
        messages: list[ChatCompletionMessageParam],
        deadline: float,
    ) -> Call:
        """Return the answer that has been paid for already, or else pay for one."""
        with self._changed:
            self._journal.catch_up()
            if request and (known := self._journal.find(request, attempt)):
                return known
        with self._within_budget():
            call = self._server.call(messages, max(deadline - time.monotonic(), 0.01))
            call = replace(
                call,
                request=request,
                attempt=attempt,
                thinking=self._without_key(call.thinking),
                answer=self._without_key(call.answer),
                time=time.time(),
            )
            with self._changed:
                self._journal.add(call)
        return call

    @contextmanager
    def _within_budget(self) -> Iterator[None]:
        """Wait until the calls in flight leave room for another, or pause if there is none."""
        with self._changed:
            while cause := self._why_no_more():
                if not self._in_flight:
                    raise Pause(cause)
                self._changed.wait()
            self._in_flight += 1
        try:
            yield
        finally:
            with self._changed:
                self._in_flight -= 1
                self._changed.notify_all()

    def _why_no_more(self) -> str:
        journal = self._journal
        budget = self._model.budget
        if journal.calls + self._in_flight >= self._most_calls:
            return f"it has made its {self._most_calls:,.0f} calls. Raise MAX_CALLS"
        if budget is None:
            return ""
        if not journal.priced_calls and (journal.calls or self._in_flight):
            return "its `budget` needs a `price`, since the server does not say what a call costs"
        usual = journal.cost / max(journal.priced_calls, 1)
        if journal.cost + usual * self._in_flight >= budget:
            return (
                f"it has spent {journal.cost:.4g} of its budget of {budget:g}."
                " To spend more, resume with a higher --budget"
            )
        return ""

    def _note_wait(self, cause: str) -> None:
        with self._changed:
            self._journal.add(Wait(self._without_key(cause), time.time()))

    def _without_key(self, text: str) -> str:
        text = text.encode(errors="replace").decode()  # JSON can hold half of a character
        return text.replace(self._key, "[the key]") if len(self._key) >= 8 else text


def _transcript(calls: Sequence[Call], problems: Sequence[str], is_random: bool) -> str:
    said = []
    for number, call in enumerate(calls):
        said += [call.thinking, call.answer]
        if number < len(problems):
            said.append(f"[That was no legal move: {problems[number]}.]")
    if is_random:
        said.append("[A random move was made.]")
    return "\n\n".join(text.strip("\n") for text in said if text.strip())


def _numbers(calls: Sequence[Call], illegal_answers: int, is_random: bool) -> dict[str, float]:
    sent = sum(call.input_tokens for call in calls)
    received = sum(call.output_tokens for call in calls)
    numbers: dict[str, float] = {
        "calls": len(calls),
        "tokens": sent + received,
        "input_tokens": sent,
        "output_tokens": received,
        "illegal_answers": illegal_answers,
        "random_moves": int(is_random),
    }
    if costs := [call.cost for call in calls if call.cost is not None]:
        numbers["cost"] = round(sum(costs), 12)
    return numbers
