"""This cribbage bot asks a language model, on any server that speaks OpenAI's chat API.

It reads MODEL, OPENAI_BASE_URL and OPENAI_API_KEY from its environment. What the model is told is
in prompt.txt, where $position, $task and $form are filled in.
"""

import fcntl
import os
import random
import re
import time
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from string import Template

import openai
from openai.types.chat import ChatCompletion, ChatCompletionMessageParam

from bots.kit import Bot, Card, Discard, Pause, Play, Request, run

MODEL = os.environ.get("MODEL", "")
KEY = os.environ.get("OPENAI_API_KEY", "")
BASE_URL = os.environ.get("OPENAI_BASE_URL") or None
CALLS_AT_ONCE = int(os.environ.get("CALLS_AT_ONCE", 32))  # for each copy of this bot that is asked
MAX_CALLS = int(os.environ.get("MAX_CALLS", 50_000))  # by all its copies, over all runs
OUTAGE_SECONDS = float(os.environ.get("OUTAGE_SECONDS", 60))  # after which it pauses
TRIES = 3  # for a legal answer

HERE = Path(__file__).parent
PROMPT = Template((HERE / "prompt.txt").read_text("utf-8-sig"))
CALLS = HERE / "calls.log"  # a byte for each call
CARD = re.compile(r"\b(10|[2-9ATJQK])([CDHS]\b|[♣♦♥♠]|(?i: of (?:club|diamond|heart|spade)s))")
SUIT_SIGNS = str.maketrans("♣♦♥♠", "CDHS")


def name_of(seat: int, request: Request) -> str:
    if seat == request.seat:
        return "you"
    if request.players == 2:
        return "your opponent"
    is_partner = request.players == 4 and seat % 2 == request.seat % 2
    return "your partner" if is_partner else f"the opponent in seat {seat}"


def play_so_far(request: Play) -> str:
    steps = []
    for entry in request.history:
        seat, _, card = entry.partition(":")
        if entry == "reset":
            steps.append("the count went back to 0")
        else:
            did = "said go" if card == "go" else f"played {card}"
            steps.append(f"{name_of(int(seat), request)} {did}")
    return f"In the play so far, {', then '.join(steps)}." if steps else "You lead the play."


def position(request: Request) -> str:
    """State all that the seat knows, in plain words."""
    scores = (f"{name_of(seat, request)} {score}" for seat, score in enumerate(request.scores))
    lines = [
        f"The game is to {request.target} points. The scores are: {', '.join(scores)}.",
        f"The dealer is {name_of(request.dealer, request)}, and the crib scores for the dealer.",
        f"You hold {' '.join(request.hand)}.",
    ]
    if isinstance(request, Play):
        lines.append(f"You threw {' '.join(request.thrown)}. The starter is {request.starter}.")
        lines.append(f"{play_so_far(request)} The count is {request.count}.")
    return "\n".join(lines)


def cards_in(answer: str) -> list[Card]:
    """Find the cards after the last MOVE:, or if there is none, those of the last line."""
    marked = re.findall(r"(?i)\bmove\W{0,3}:\W*(.*)", answer)
    text = marked[-1].upper() if marked else answer.strip().rpartition("\n")[2]
    cards = []
    for rank, suit in CARD.findall(text):
        letter = suit.upper().removeprefix(" OF ")[0].translate(SUIT_SIGNS)
        cards.append(rank.replace("10", "T") + letter)
    return list(dict.fromkeys(cards))


def without_key(text: str) -> str:
    return text.replace(KEY, "[the key]") if len(KEY) >= 8 else text


def spend_one_call() -> None:
    """Count a call against the budget, which all copies of this bot share."""
    with CALLS.open("ab") as calls:
        fcntl.flock(calls, fcntl.LOCK_EX)
        if CALLS.stat().st_size >= MAX_CALLS:
            raise Pause(
                f"it has made its {MAX_CALLS:,} calls. Raise MAX_CALLS, or delete calls.log"
            )
        calls.write(b".")


def seconds_to_wait(error: Exception, failures: int) -> float:
    """Return the wait that the server asks for, or else one that doubles with each failure."""
    if isinstance(error, openai.APIStatusError):
        with suppress(KeyError, ValueError):
            return max(float(error.response.headers["retry-after"]), 0.05)
    return min(0.25 * 2.0**failures, 15) * random.uniform(0.5, 1)


def is_temporary(error: Exception) -> bool:
    """Return whether the same call may work later.

    A bad key, model or bill will not mend itself.
    """
    if not isinstance(error, openai.APIStatusError):
        return True
    is_temporary = error.status_code in (408, 409, 429) or error.status_code >= 500
    return is_temporary and error.code != "insufficient_quota"


class LanguageModel(Bot):
    """This bot asks the model for each move, and again if its answer is not a legal one."""

    stateless = True
    threads = CALLS_AT_ONCE

    def __init__(self) -> None:
        self.client = openai.OpenAI(api_key=KEY or "none", base_url=BASE_URL, max_retries=0)

    def discard(self, request: Discard) -> Sequence[Card]:
        cards = "two cards" if request.throw == 2 else "one card"
        task = f"Choose {cards} to throw to the crib, from: {' '.join(request.hand)}"
        return self.choose(request, task, request.hand, request.throw)

    def play(self, request: Play) -> Card:
        task = f"Choose one card to play, from: {' '.join(request.legal)}"
        return self.choose(request, task, request.legal, 1)[0]

    def choose(self, request: Request, task: str, legal: list[Card], size: int) -> list[Card]:
        """Return so many of the legal cards, and note on the request what was said and spent."""
        deadline = time.monotonic() + 0.9 * request.move_ms / 1000
        form = " ".join(["<card>"] * size)
        prompt = PROMPT.safe_substitute(position=position(request), task=task, form=form)
        messages: list[ChatCompletionMessageParam] = [{"role": "user", "content": prompt}]
        spent = Counter(calls=0, tokens=0, illegal_answers=0, random_moves=0)
        said = []
        for _ in range(TRIES):
            completion = self.call(messages, deadline)
            message = completion.choices[0].message
            answer = str(message.content or "")
            said += [str(getattr(message, "reasoning_content", None) or ""), answer]
            spent["calls"] += 1
            spent["tokens"] += completion.usage.total_tokens or 0 if completion.usage else 0
            cards = cards_in(answer)
            if len(cards) == size and set(cards) <= set(legal):
                break
            spent["illegal_answers"] += 1
            said.append("[That was no legal move.]")
            again = f"That is not a legal move. {task}\nAnswer with one line: MOVE: {form}"
            messages.append({"role": "assistant", "content": answer or "(nothing)"})
            messages.append({"role": "user", "content": again})
        else:
            cards = random.Random(request.random).sample(legal, size)
            spent["random_moves"] += 1
            said.append("[A random move was made.]")
        request.comment = without_key(" ".join(said))
        request.numbers = spent
        return cards

    def call(self, messages: list[ChatCompletionMessageParam], deadline: float) -> ChatCompletion:
        """Call the model until it answers. Pause, rather than lose a game to the clock."""
        if not MODEL:
            raise Pause("MODEL is not set. Export it, with OPENAI_BASE_URL and OPENAI_API_KEY")
        if not (KEY or BASE_URL):
            raise Pause("neither OPENAI_API_KEY nor OPENAI_BASE_URL is set")
        spend_one_call()
        failures = 0
        outage = 0.0  # the seconds waited on failures other than a rate limit
        while True:
            try:
                return self.call_once(messages, max(deadline - time.monotonic(), 0.01))
            except (openai.APIError, ValueError) as error:
                wait = seconds_to_wait(error, failures)
                failures += 1
                outage += 0 if isinstance(error, openai.RateLimitError) else wait
                is_hopeless = outage > OUTAGE_SECONDS or time.monotonic() + wait > deadline
                if is_hopeless or not is_temporary(error):
                    raise Pause(without_key(f"the call to {MODEL} failed: {error}")) from None
            time.sleep(wait)

    def call_once(
        self, messages: list[ChatCompletionMessageParam], seconds: float
    ) -> ChatCompletion:
        # IMPROVE ME: give `temperature`, `max_completion_tokens` or `reasoning_effort` here.
        completion = self.client.chat.completions.create(
            model=MODEL, messages=messages, timeout=seconds
        )
        if not getattr(completion, "choices", None) or not completion.choices[0].message:
            raise ValueError("the server's reply holds no chat completion")
        return completion


if __name__ == "__main__":
    run(LanguageModel())
