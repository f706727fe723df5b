"""Read and write files of positions, each with its accepted replies."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from arena.analysis.advice import Adviser
from arena.analysis.review import Case
from arena.config.textfiles import read_text
from arena.errors import BadInput
from arena.store.durable import write_atomically
from bots.kit import parse_request
from referee.cribbage.cards import Move, in_order
from referee.cribbage.rules import Rules
from referee.cribbage.view import View
from referee.formats.faults import Fault
from referee.formats.protocol import VERBS, batch_lines, request_line
from referee.formats.replies import parse_reply
from referee.formats.text import excerpt, printable


@dataclass
class SetPosition:
    place: str  # file and line
    view: View
    request: str  # whole, as the referee would send it
    accepted: list[Move] = field(default_factory=list)


def _position(place: str, line: str, target: int, number: int) -> SetPosition:
    asked = parse_request(line, target)
    random = asked.random if "random" in asked.fields else 0
    (request,) = batch_lines([request_line(asked.view, f"{number:016x}", random)])
    return SetPosition(place, asked.view, request)


def _accepted(position: SetPosition, line: str) -> Move:
    words = " ".join(word for word in line.split() if not word.startswith("game="))
    move = in_order(parse_reply(words, VERBS[position.view.phase], "", needs_token=False))
    if move not in position.view.legal_moves():
        raise ValueError(f"`{excerpt(words, 40)}` is not a legal move in the request above it")
    return move


def read_positions(file: Path) -> list[SetPosition]:
    """Read a file of positions. A `hello` sets the target, so a transcript can be read as it is."""
    positions: list[SetPosition] = []
    target = Rules().target
    current = None
    for number, text in enumerate(read_text(file).split("\n"), 1):
        place = f"{file}, line {number}"
        text = text.partition("#")[0].strip()
        mark = text[:1]
        line = " ".join(text[1:].split())
        verb = line.partition(" ")[0]
        try:
            if mark == ">" and verb in ("hello", "result", "quit"):
                given = dict(word.partition("=")[::2] for word in line.split())
                target = Rules(target=int(given.get("target", target))).target
                current = None
            elif mark == ">":
                current = _position(place, line, target, len(positions) + 1)
                positions.append(current)
            elif mark == "<" and line and verb != "ready":
                if not current:
                    raise ValueError("this reply has no request above it")
                current.accepted.append(_accepted(current, line))
            elif mark not in ("", "<", "!"):
                raise ValueError("a line starts with `> ` for a request, `< ` for a reply, or `#`")
        except (ValueError, Fault) as error:
            raise BadInput(f"{place}: {error}") from None
    for position in positions:
        if not position.accepted:
            raise BadInput(
                f"{position.place}: no accepted reply follows this request. Add a `< ` line"
            )
    return positions


def _lines_of(case: Case) -> Iterator[str]:
    judgement = case.judgement
    view = judgement.view
    adviser = Adviser(view, against_champion=judgement.against_champion)
    what = f"{case.bot} chose {' '.join(judgement.move)}, which cost {judgement.cost:.1%}"
    yield f"# {judgement.habit.capitalize()}: {printable(what)} of winning chance."
    yield f"> {' '.join(w for w in judgement.request.split() if not w.startswith('game='))}"
    for move in adviser.ranked:
        if not adviser.judge(move).is_mistake:
            yield f"< {VERBS[view.phase]} {' '.join(move)}"


def keep_positions(file: Path, cases: Iterable[Case]) -> int:
    """Add these decisions to a file of positions, unless it has them.

    Return how many were added.
    """
    known = read_positions(file) if os.path.lexists(file) else []
    views = {position.view for position in known}
    added = 0
    lines = [read_text(file).rstrip("\n"), ""] if os.path.lexists(file) else []
    target = None if any("hello" in text for text in lines) else Rules().target
    for each in cases:
        if each.judgement.view not in views:
            views.add(each.judgement.view)
            if each.judgement.target != target:
                target = each.judgement.target
                lines.append(f"> hello target={target}")
            lines += [*_lines_of(each), ""]
            added += 1
    file.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(file, "\n".join(lines).encode())
    return added
