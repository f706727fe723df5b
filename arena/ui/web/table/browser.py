"""Ask a person in a browser for their moves.

The page shows `state`, and answers its prompt by name. A prompt is answered once, and its name
follows from the saved game. So a second tap, an old page or another tab cannot move again.
"""

import secrets
from collections.abc import Sequence
from typing import Annotated, Literal, NamedTuple

import trio
from msgspec import Meta, Struct, structs

from arena.analysis.judge import Judgement
from arena.narration.narrator import Moment, Step
from arena.narration.words import call_count
from arena.sitting.player import TakeBack
from arena.sitting.sitting import Sitting
from arena.ui.web.games import cards_with_symbols, skunk_lines
from arena.ui.web.table.messages import verdict_facts
from arena.ui.wording.decisions import what_it_cost
from referee.cribbage.cards import DECK, Card, Move, in_order
from referee.cribbage.view import View


class PromptAnswer(Struct):
    prompt: str
    action: Literal["go on", "move", "count", "take back", "undo", "new game"]
    cards: list[Card] = []
    points: Annotated[int, Meta(ge=0, le=99)] = 0

    @property
    def move(self) -> Move:
        return in_order(self.cards) if set(self.cards) <= set(DECK) else ()


class NewGame(Exception):
    """The person wants fresh cards."""


class Prompt(NamedTuple):
    name: str
    kind: str
    actions: list[str]
    facts: dict[str, object]
    view: View | None  # if a move is wanted


def _call(step: Step) -> str:
    """Return what the seat says aloud."""
    if step.kind is Moment.PLAY:
        return call_count(step.count, step.combinations).capitalize()
    if step.kind is Moment.PEGGED_GO:
        return f"One for {'the go' if any(step.hands) else 'last'}"
    if step.kind is Moment.STARTER and step.points:
        return "Two for his heels"
    return "Go" if step.kind is Moment.SAID_GO else ""


class BrowserPlayer:
    def __init__(self, sitting: Sitting) -> None:
        self._sitting = sitting
        self.prompt: Prompt | None = None
        self.version = secrets.token_hex(8)  # of the state
        self._changed = trio.Event()
        self._send, self._answers = trio.open_memory_channel[PromptAnswer](1)

    def state(self) -> dict[str, object]:
        """Return the page's data: this deal as the seat has seen it, and the prompt."""
        sitting = self._sitting
        prompt = self.prompt
        steps = sitting.steps
        rules = sitting.rules
        record = sitting.folder.record
        first = next(place for place, step in enumerate(steps) if step.deal == steps[-1].deal)
        return {
            "version": self.version,
            "line": self._line(),
            "number": sitting.game.number,
            "names": sitting.names,
            "sides": [
                " & ".join(sitting.names[side :: rules.sides]) for side in range(rules.sides)
            ],
            "target": rules.target,
            "lines": skunk_lines(rules.target),
            "first": first,
            "steps": [structs.asdict(step) | {"call": _call(step)} for step in steps[first:]],
            "prompt": prompt
            and {
                "name": prompt.name,
                "kind": prompt.kind,
                "actions": prompt.actions,
                **prompt.facts,
            },
            "coach": record.coach,
            "counts": record.counts,
            "taken_back": bool(sitting.game.taken_back),
        }

    def publish(self) -> None:
        self.version = secrets.token_hex(8)
        self._changed.set()
        self._changed = trio.Event()

    async def wait_for_change(self, seen: str) -> None:
        if seen == self.version:
            await self._changed.wait()

    def answer(self, answer: PromptAnswer) -> bool:
        """Take an answer, unless its prompt has gone. Raises `ValueError` if it does not fit."""
        prompt = self.prompt
        if not prompt or answer.prompt != prompt.name:
            return False
        if answer.action not in prompt.actions:
            raise ValueError(f"`{answer.action}` is no answer to this prompt")
        if answer.action == "move" and prompt.view and answer.move not in prompt.view.legal_moves():
            raise ValueError("that is not a legal move")
        self.prompt = None
        self._send.send_nowait(answer)
        return True

    def _line(self) -> str:
        """Return an id for the game so far, which changes if a move is taken back."""
        game = self._sitting.game
        return f"{self._sitting.folder.record.name}-{game.number}-{game.taken_back}"

    async def ask(
        self, kind: str, *actions: str, view: View | None = None, **facts: object
    ) -> PromptAnswer:
        """Prompt the page and return its answer, or raise `NewGame` or `TakeBack`."""
        name = f"{self._line()}-{len(self._sitting.steps)}-{kind}"
        if kind == "trouble":  # which may come again at the same point
            name += self.version
        may_undo = self._sitting.can_take_back and kind not in ("costly", "trouble")
        offered = [*actions, "undo", "new game"] if may_undo else [*actions, "new game"]
        self.prompt = Prompt(name, kind, offered, facts, view)
        self.publish()
        answer = await self._answers.receive()
        self.publish()
        if answer.action == "new game":
            raise NewGame
        if answer.action == "undo":
            raise TakeBack
        return answer

    def begin(self, steps: Sequence[Step]) -> None:
        self.publish()

    async def see(self, step: Step) -> None:
        self.publish()

    async def pause(self, before_show: bool) -> None:
        await self.ask("before show" if before_show else "shown", "go on")

    async def count(self, hidden: Step) -> int:
        return (await self.ask("count", "count", step=hidden)).points

    async def choose(self, view: View) -> Move:
        size = 1 if view.starter else view.rules.throw_size
        legal = view.legal or view.hand
        return (await self.ask(view.phase.value, "move", view=view, legal=legal, size=size)).move

    async def keeps(self, verdict: Judgement) -> bool:
        words = what_it_cost(verdict, cards_with_symbols)
        facts = verdict_facts(verdict)
        answer = await self.ask("costly", "go on", "take back", verdict=facts, words=words)
        return answer.action == "go on"
