"""Set drills: a player's own mistakes in other suits, or else fresh positions."""

import random
import time
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, permutations
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from arena.analysis.advice import Adviser
from arena.analysis.champion import evaluate
from arena.analysis.explaining import FormatCards
from arena.analysis.judge import COSTLY, Judgement
from arena.errors import BadInput, describe
from arena.sitting.drill_schedule import (
    Attempt,
    DrillPosition,
    add_attempt,
    due_again,
    read_attempts,
)
from arena.sitting.record import folders_of_player, read_record, read_sheets
from referee.cribbage.cards import SUITS, Card, Move, in_order
from referee.cribbage.events import Played
from referee.cribbage.game import Game
from referee.cribbage.rules import Rules
from referee.cribbage.view import Phase, View
from referee.formats.protocol import request_line

_CLEAR_GAP = 0.02  # in winning chance, between a fresh drill's answer and every other
_OTHER_SUITS = [
    "".join(order) for order in permutations(SUITS) if all(map(str.__ne__, order, SUITS))
]


class Drill(NamedTuple):
    """A position as it is set, with every suit changed for another."""

    position: DrillPosition
    suits: str  # what the clubs, diamonds, hearts and spades have become
    is_repeat: bool

    def shown(self, cards: Iterable[Card]) -> Move:
        return in_order(card[0] + self.suits[SUITS.index(card[1])] for card in cards)

    def original(self, cards: Iterable[Card]) -> Move:
        return in_order(card[0] + SUITS[self.suits.index(card[1])] for card in cards)

    @property
    def view(self) -> View:
        view = self.position.view
        history = (
            replace(event, card=self.shown([event.card])[0]) if isinstance(event, Played) else event
            for event in view.history
        )
        return replace(
            view,
            hand=self.shown(view.hand),
            legal=self.shown(view.legal),
            thrown=self.shown(view.thrown),
            starter=view.starter and self.shown([view.starter])[0],
            pile=tuple(self.shown([card])[0] for card in view.pile),
            history=tuple(history),
        )

    @property
    def introduction(self) -> str:
        if self.position.is_own:
            again = ", once more" if self.is_repeat else ""
            return f"A mistake from your own games{again}, in other suits."
        return "A position that you have had before." if self.is_repeat else "A fresh position."


def _position_of(view: View, is_own: bool) -> DrillPosition:
    return DrillPosition(request_line(view, "0", 0), view.rules.target, is_own)


def _has_one_clear_answer(view: View) -> bool:
    (chances,) = evaluate([view])
    best, *others = chances
    ranks = [card[0] for card in best]
    rivals = [move for move in others if [card[0] for card in move] != ranks]
    if not rivals or chances[best] - chances[rivals[0]] < _CLEAR_GAP:
        return False
    adviser = Adviser(view)
    return all(adviser.judge(move).is_costly for move in rivals[:3])


def _fresh_positions(rng: random.Random, phase: Phase) -> Iterator[DrillPosition]:
    """Find positions of one kind, by having champion play single deals from middling scores."""
    while True:
        lead = rng.randrange(10, 90)
        game = Game(Rules(), rng.getrandbits(64), scores=(lead, lead + rng.randint(-10, 10)))
        while not game.past and game.winner is None:
            view = game.view(game.turn)
            if view.phase is phase and _has_one_clear_answer(view):
                yield _position_of(view, is_own=False)
            game.apply(next(iter(evaluate([view])[0])))


class Drills:
    """One round of practice. Its methods ask champion, and so may take a moment."""

    def __init__(
        self,
        home: Path,
        format_cards: FormatCards,
        seed: str | None = None,
        clock: Callable[[], float] = time.time,
    ) -> None:
        """Read the player's record. A `seed` fixes the fresh positions."""
        self._home = home
        self._format_cards = format_cards
        self._clock = clock
        self._began = clock()
        self._seed = seed
        self._attempts: list[Attempt] = []
        self._unreadable: set[Path] = set()  # folders
        self._cleared: set[DrillPosition] = set()  # by roll-outs
        self.notes: list[str] = []  # on files that are left out
        self.asked = 0
        self.right = 0
        self._read_attempts()
        games, notes = read_record(home)
        decisions, notes_on_sheets = read_sheets(home)
        self.notes += notes + notes_on_sheets
        decisions += [each for game in games for each in game.decisions]
        suspects = (each for each in decisions if each.is_suspect and each.cost >= COSTLY)
        self._suspects = sorted(suspects, key=lambda each: -each.cost)

    def _read_attempts(self) -> None:
        """Add the attempts in all the player's folders, where another practice may be going on."""
        found: dict[Attempt, None] = dict.fromkeys(self._attempts)
        for folder in folders_of_player(self._home):
            if folder in self._unreadable:
                continue
            try:
                found |= dict.fromkeys(read_attempts(folder))
            except (BadInput, OSError) as error:
                self._unreadable.add(folder)
                unsaved = " Until it is moved, nothing is saved." if folder == self._home else ""
                self.notes.append(f"Left out: {describe(error)}.{unsaved}")
        self._attempts = sorted(found, key=lambda attempt: attempt.time)

    def _new_mistakes(self) -> Iterator[DrillPosition]:
        tried = {attempt.position for attempt in self._attempts}
        for each in self._suspects:
            position = _position_of(each.view, is_own=True)
            if position not in tried and position not in self._cleared:
                if Adviser(each.view).judge(each.move).is_costly:
                    yield position
                else:
                    self._cleared.add(position)

    def next_drill(self) -> Drill:
        phase = Phase.PLAY if len(self._attempts) % 2 else Phase.THROW
        due = due_again(self._attempts, self._clock(), self._began)
        rng = random.Random(self._seed and f"{self._seed} {len(self._attempts)}")
        position = next(chain(due, self._new_mistakes(), _fresh_positions(rng, phase)))
        times = sum(attempt.position == position for attempt in self._attempts)
        start = sum(position.request.encode())
        return Drill(position, _OTHER_SUITS[(start + times) % len(_OTHER_SUITS)], times > 0)

    def answer(self, drill: Drill, move: Move) -> Judgement:
        """Judge a legal move, in the suits that were shown, and note whether it was right."""
        adviser = Adviser(
            drill.position.view, format_cards=lambda cards: self._format_cards(drill.shown(cards))
        )
        verdict = adviser.verdict(drill.original(move))
        self.asked += 1
        self.right += not verdict.is_mistake
        self._read_attempts()
        attempt = Attempt(drill.position, not verdict.is_mistake, self._clock())
        self._attempts.append(attempt)
        if self._home not in self._unreadable:
            add_attempt(self._home, attempt)
        return replace(verdict, move=move, best=drill.shown(verdict.best))
