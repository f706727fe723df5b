"""Read and extend score sheets: games on a real board, as one player remembers their deals."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from arena.analysis.card_input import read_played, read_scores, read_typed
from arena.analysis.explaining import ReasonStyle
from arena.analysis.habits import part_of
from arena.analysis.judge import Judgement, glance, rolled_out
from arena.analysis.review import Case, Mistake
from arena.analysis.totals import JudgedGame
from arena.analysis.typed_deals import Reading, read_play, read_position, take_out
from arena.config.textfiles import read_text
from arena.config.values import whole_number
from arena.config.yamlfile import Node, parse_yaml, read_field
from arena.errors import BadInput
from arena.store.durable import write_atomically
from referee.cribbage.cards import Card, Move
from referee.cribbage.game import check_start
from referee.cribbage.rules import MAX_TARGET, Rules
from referee.cribbage.view import View
from referee.processes.system import command_line

SUFFIXES = ".yaml", ".yml"
_KEYS = "scores", "crib", "hand", "thrown", "starter", "played"


class SheetDeal(NamedTuple):
    """The decisions of one deal, by champion's quick figures."""

    judgements: list[Judgement]
    typed: dict[Card, str]  # each card as it was given, perhaps with no suit
    notes: list[str]  # on what is left out


class ScoreSheet(NamedTuple):
    path: Path
    target: int
    length: int  # in deals, with those that are blank or refused
    deals: dict[int, SheetDeal]  # by number
    refused: list[str]  # each other deal's place and cause

    @property
    def warnings(self) -> list[str]:
        notes = [f"Deal {n}: {note}." for n, deal in self.deals.items() for note in deal.notes]
        return [*self.refused, *notes]

    def as_typed(self, deal: int, cards: Iterable[Card]) -> list[str]:
        return [self.deals[deal].typed[card] for card in cards]

    def as_mistake(self, case: Case) -> Mistake:
        """Describe a mistake to the player, in their own cards."""
        deal = case.judgement.view.deal
        style = ReasonStyle(lambda cards: " ".join(self.as_typed(deal, cards)), to_person=True)
        mistake = case.as_mistake(style)
        mistake.move = self.as_typed(deal, mistake.move)
        mistake.better = self.as_typed(deal, mistake.better)
        advise = "arena", "advise", "--target", str(self.target), "--request", mistake.request
        mistake.replay = command_line(*advise)
        return mistake

    def judged(self) -> JudgedGame:
        every = [each for deal in self.deals.values() for each in deal.judgements]
        parts = Counter(part_of(each.view) for each in every)
        judged = (rolled_out(each) for each in every if each.departs)
        # One game's figures are sums of its own decisions, and are no estimate of other games'.
        departures = [replace(j, counted_cost=j.cost, counted_pegs=j.pegs) for j in judged]
        return JudgedGame("you", 1, departures, parts, parts, len(self.deals), log=str(self.path))


def _is_own_crib(text: str) -> bool:
    word = text.strip().casefold()
    if word in ("mine", "my", "me", "own"):
        return True
    if word in ("theirs", "their", "them", "opponent", "opponent's"):
        return False
    raise ValueError("`crib` must be `mine` or `theirs`")


def _throw_alone(
    rules: Rules, dealing: bool, kept: list[str], thrown: list[str]
) -> tuple[list[tuple[View, Move]], dict[Card, str]]:
    view, typed, _ = read_position(rules, (0, 0), dealing, hand=[*kept, *thrown])
    moves = (m for m in view.legal_moves() if sorted(map(typed.__getitem__, m)) == sorted(thrown))
    return [(view, next(moves))], typed


def _agreed(readings: list[Reading]) -> list[tuple[View, Move]]:
    """Return the decisions up to the first on which the readings of a play differ."""
    agreed = []
    for versions in zip(*(each.decisions for each in readings), strict=False):
        if len({(tuple(s for s, _ in view.played), move[0][0]) for view, move in versions}) > 1:
            break
        agreed.append(versions[0])
    return agreed


def read_deal(rules: Rules, number: int, given: dict[str, str]) -> SheetDeal:
    """Read a deal from the text under each of its keys, or raise `ValueError`."""
    if missing := [key for key in ("scores", "crib", "hand", "thrown") if key not in given]:
        raise ValueError(f"`{missing[0]}` is missing")
    try:
        ours, theirs = read_scores(given["scores"])
    except ValueError as error:
        raise ValueError(f"`scores` {error}") from None
    check_start(rules, (ours, theirs), 0)
    dealing = _is_own_crib(given["crib"])
    hand, thrown, starter = (
        read_typed(given.get(key, "")) for key in ("hand", "thrown", "starter")
    )
    played = read_played(given.get("played", ""))
    if len(thrown) != 2 or len(hand) not in (4, 6) or len(starter) > 1:
        raise ValueError("give six cards as `hand`, two of them as `thrown`, and one `starter`")
    if not (split := take_out(hand, thrown) if len(hand) == 6 else (hand, thrown)):
        raise ValueError(f"you threw {' '.join(thrown)}, but the hand is {' '.join(hand)}")
    decisions, typed = _throw_alone(rules, dealing, *split)
    notes = []
    if starter:
        readings = read_play(dealing, split[0], starter[0], split[1], played)
        decisions = _agreed(readings)
        typed = readings[0].typed
        if any(len(each.decisions) > len(decisions) for each in readings):
            notes.append(
                "the end of the play is left out, since either of you could have played a card."
                " Write `go` where the opponent said it, or give the suits"
            )
    elif played:
        notes.append("the play is left out, since there is no `starter`")
    judgements = []
    for view, move in decisions:
        scores = ours + view.scores[0], theirs + view.scores[1]
        if max(scores) >= rules.target:
            notes.append("the end of the play is left out, since by these scores the game was over")
            break
        judgements.append(glance(replace(view, rules=rules, scores=scores, deal=number), move))
    return SheetDeal(judgements, typed, notes)


def _text_of(node: Node, key: str) -> str:
    if isinstance(node.value, list):
        return " ".join(each.read(key, str) for each in node.value)
    return node.read(key, str)


def _read(path: Path, text: str) -> ScoreSheet:
    root = parse_yaml(text, path)
    fields = root.fields("a score sheet", ["target", "deals"])
    if "deals" not in fields:
        raise root.error("a score sheet needs `deals`, with `- ` before each")
    rules = Rules(2, read_field(fields, "target", partial(whole_number, most=MAX_TARGET), 121))
    nodes = fields["deals"].items("deals")
    sheet = ScoreSheet(path, rules.target, len(nodes), {}, [])
    for number, node in enumerate(nodes, 1):
        try:
            given = {} if node.blank else node.fields(f"deal {number}", _KEYS)
            if given:
                texts = {key: _text_of(value, key) for key, value in given.items()}
                sheet.deals[number] = read_deal(rules, number, texts)
        except BadInput as error:
            sheet.refused.append(f"{error}. Deal {number} is left out.")
        except ValueError as error:
            sheet.refused.append(f"{node.place}: deal {number} is left out: {error}.")
    return sheet


def read_sheet(path: Path) -> ScoreSheet:
    """Read every deal that can have happened. Raises `BadInput` if the file is no score sheet."""
    return _read(path, read_text(path))


def sheets_in(folder: Path) -> Iterator[Path]:
    """Yield the YAML files of a folder that have a list of deals, which no config has."""
    for path in sorted(each for suffix in SUFFIXES for each in folder.glob(f"*{suffix}")):
        with suppress(BadInput):
            if re.search(r"(?is)\bdeals\W?\s*:.*\bthrown\b", read_text(path)):
                yield path


def add_deal(path: Path, target: int, given: dict[str, str]) -> int:
    """Add a deal below all that a sheet holds, and return its number. Raises `ValueError`."""
    read_deal(Rules(2, target), 1, given)
    text = read_text(path) if path.exists() else f"target: {target}\ndeals:\n"
    before = _read(path, text) if path.exists() else ScoreSheet(path, target, 0, {}, [])
    if before.target != target:
        raise ValueError(f"{path.name} is a game to {before.target}, not to {target}")
    first_item = re.search(r"(?m)^ *(?=-\s)", text)
    keys = ", ".join(f"{key}: {given[key]}" for key in _KEYS if key in given)
    text = f"{text.rstrip()}\n{first_item[0] if first_item else '  '}- {{{keys}}}\n"
    with suppress(BadInput):
        if before.length + 1 in _read(path, text).deals:
            path.parent.mkdir(parents=True, exist_ok=True)
            write_atomically(path, text.encode())
            return before.length + 1
    raise ValueError(f"{path.name} must end with its deals, each after a `- `, to take another")
