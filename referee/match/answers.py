"""Keep the answers that bots have given, so that no request is sent twice."""

import re
from collections.abc import Callable, Iterable, Sequence

from msgspec import Struct
from msgspec.structs import replace

from referee.formats.faults import Fault, Malformed
from referee.formats.replies import Replies, is_pause, parse_reply

_TOKEN = re.compile(r"(?i)\sgame=(\S+)")


class Answer(Struct, omit_defaults=True):
    """A bot's reply to one request."""

    request: str  # up to `more`
    reply: str
    seconds: float
    comment: str = ""


class SavedAnswers:
    """The answers so far of some games, by request."""

    def __init__(
        self, earlier: Iterable[Answer] = (), save: Callable[[list[Answer]], None] | None = None
    ) -> None:
        """Start from the `earlier` answers. Each new one is also passed to `save`."""
        self.by_request = {answer.request: answer for answer in earlier}
        self._save = save

    def add(self, answers: list[Answer]) -> None:
        self.by_request |= {answer.request: answer for answer in answers}
        if self._save and answers:
            self._save(answers)


def _token_of(line: str) -> str:
    found = _TOKEN.search(line)
    return found[1].lower() if found else ""


class SavedBatch:
    """Saves a batch's answers as they come, and fills in earlier ones.

    A stateless bot is asked only for what is missing. Any other is asked everything, so that its
    memory is whole, but an answer that it gave before stands.
    """

    def __init__(self, saved: SavedAnswers, requests: str, stateless: bool) -> None:
        self._saved = saved
        self._stateless = stateless
        self._requests = [line.rpartition(" more=")[0] for line in requests.splitlines()]
        self.to_ask = [r for r in self._requests if not (stateless and r in saved.by_request)]
        self._by_token = {_token_of(request): request for request in self.to_ask}
        self._lines_seen = 0
        self._seconds_seen = 0.0

    def save(self, replies: Replies) -> None:
        """Save each new reply that certainly belongs to its request."""
        new = range(self._lines_seen, len(replies.lines))
        seconds = (replies.seconds - self._seconds_seen) / max(len(new), 1)
        self._lines_seen = len(replies.lines)
        self._seconds_seen = replies.seconds
        answers = []
        for index in new:
            line = replies.lines[index]
            named = self._request_named_by(line)
            request = named or self.to_ask[index]
            if request in self._saved.by_request or is_pause(line):
                continue
            if named or _is_well_formed(line, request, self._requests):
                answers.append(Answer(request, line, seconds, replies.comments.get(index, "")))
        self._saved.add(answers)

    def _request_named_by(self, line: str) -> str | None:
        """Find a stateless bot's request by its token, so that a stray line costs no answer."""
        return self._by_token.get(_token_of(line)) if self._stateless else None

    def replies(self, received: Replies) -> Replies:
        """Return the whole batch's replies in order, up to the first that is missing."""
        self.save(received)
        unsaved = dict(zip(self.to_ask, received.lines, strict=False))
        pause = next(filter(is_pause, received.lines), None)
        whole = Replies(close_call=received.close_call)
        for request in self._requests:
            answer = self._saved.by_request.get(request)
            if answer and (self._stateless or request in unsaved):
                if answer.comment:
                    whole.comments[len(whole.lines)] = answer.comment
                whole.lines.append(answer.reply)
                whole.seconds += answer.seconds
            elif pause:
                whole.lines.append(pause)
                break
            elif request in unsaved and not self._request_named_by(unsaved[request]):
                whole.lines.append(unsaved[request])  # which the driver will find at fault
                if self._stateless:
                    self._saved.add([Answer(request, unsaved[request], 0)])
            else:
                whole.fault = received.fault or _out_of_step(received.lines)
                break
        return whole


def in_request_order(requests: str, replies: Replies) -> Replies:
    """Sort a stateless bot's replies, if they are whole and each names one of the requests."""
    asked = (line for line in requests.splitlines() if not line.startswith("result"))
    tokens = list(map(_token_of, asked))
    named = {_token_of(line): index for index, line in enumerate(replies.lines)}
    if len(tokens) != len(replies.lines) or sorted(tokens) != sorted(named):
        return replies
    order = [named[token] for token in tokens]
    comments = {
        new: replies.comments[old] for new, old in enumerate(order) if old in replies.comments
    }
    return replace(replies, lines=[replies.lines[old] for old in order], comments=comments)


def _is_well_formed(line: str, request: str, batch: Sequence[str]) -> bool:
    try:
        parse_reply(line, request.partition(" ")[0], _token_of(request), len(batch) > 1)
    except Fault:
        return False
    return True


def _out_of_step(lines: Sequence[str]) -> Fault:
    problem = "a reply is for another game: a line was lost, added or out of order"
    return Fault(Malformed.WRONG_TOKEN, problem, lines[-1])
