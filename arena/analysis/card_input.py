"""This module reads cards, scores and positions as a person types them."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from itertools import combinations, islice
from typing import NamedTuple

from msgspec import structs

from referee.cribbage import (
    DECK,
    KEPT,
    MAX_TARGET,
    RANKS,
    SUITS,
    Card,
    CardError,
    DealtCards,
    Game,
    Move,
    Phase,
    Rules,
    StackedDeck,
    View,
    check_start,
    in_order,
    seeded_deck,
    value,
    without,
)

_WORDS = {"ACE": "A", "JACK": "J", "QUEEN": "Q", "KING": "K", "TEN": "T", "10": "T"}
_WORDS |= {
    f"{suit}{s}": suit[0] for suit in ("CLUB", "DIAMOND", "HEART", "SPADE") for s in ("S", "")
}
_SIGNS = str.maketrans("♣♦♥♠♧♢♡♤", 2 * SUITS, "\ufe0e\ufe0f")
_ONE = f"[{RANKS}][{SUITS}]?"


def read_typed(text: str) -> list[str]:
    """Read cards such as "5H" and bare ranks such as "5", or raise `CardError`."""
    found = []
    text = re.sub(r"(?i)\s+of\s+", "", unicodedata.normalize("NFKC", text))
    for word in re.findall(r"[^\s,;+/\[\]()'\"-]+", text):
        plain = re.sub(
            "|".join(_WORDS), lambda name: _WORDS[name[0]], word.upper().translate(_SIGNS)
        )
        plain = plain[::-1] if re.fullmatch(f"[{SUITS}][{RANKS}]", plain) else plain
        if not re.fullmatch(f"({_ONE})+", plain):
            raise CardError(
                f"{word[:20]!r} is not a card: write a rank from {RANKS} and a suit from {SUITS}"
            )
        found += re.findall(_ONE, plain)
    return found


def with_suits(typed: Sequence[str], starter: int | None = None) -> list[Card]:
    """Give bare ranks suits that make no flush, and no nobs with the card at `starter`."""
    cards = list(typed)
    for card in cards:
        if len(card) == 2 and cards.count(card) > 1:
            raise CardError(f"{card} is given twice")
    for place in sorted(range(len(cards)), key=lambda place: place != starter):
        if len(cards[place]) == 2:
            continue
        nobs = [f"J{card[1:]}" for card in cards[starter or 0 :][:1] if starter is not None]
        if place == starter:
            nobs = [cards[place] + card[1:] for card in cards if card[0] == "J"]
        free = [cards[place] + suit for suit in SUITS if cards[place] + suit not in cards]
        if not free:
            raise CardError(f"there are only four cards of the rank {cards[place]}")
        suits = Counter(card[1:] for card in cards)
        cards[place] = min(free, key=lambda card: (card in nobs, suits[card[1]]))
    return cards


def read_scores(text: str) -> tuple[int, int]:
    found = re.fullmatch(r"\s*(\d{1,4})(?:\s*(?:[-\u2013\u2014,:/]|to|v)\s*|\s+)(\d{1,4})\s*", text)
    if not found:
        raise ValueError("must be two scores, yours first, such as 98-105")
    return int(found[1]), int(found[2])


class TypedPosition(NamedTuple):
    """A `TypedPosition` holds a two-player position that a person has described."""

    view: View
    typed: dict[Card, str]  # each card as it was given, perhaps with no suit
    notes: list[str]  # on what had to be assumed


def read_position(
    rules: Rules,
    scores: tuple[int, int],
    dealing: bool,
    *,
    hand: Sequence[str],
    starter: Sequence[str] = (),
    thrown: Sequence[str] = (),
    played: Sequence[str] = (),
) -> TypedPosition:
    """Build the position of a throw, or with a `starter` of a play, or raise `ValueError`."""
    check_start(rules, scores, 0)
    both = Counter(hand) & Counter(played) if len(hand) == KEPT else Counter()
    if any(len(card) == 1 for card in both):
        raise ValueError("without suits, leave out of your hand the cards that you have played")
    held = sorted(card for card in hand if card not in both)  # so that their order changes nothing
    given = [*starter, *held, *thrown, *played]
    typed = dict(zip(with_suits(given, 0 if starter else None), given, strict=True))
    notes = ["Some suits were not given, so this allows for no flush."] * (list(typed) != given)
    cards = iter(typed)
    turned, held, thrown, played = (
        list(islice(cards, len(some))) for some in (starter, held, thrown, played)
    )
    view = View(rules, Phase.THROW, 0, 0, 1, int(not dealing), scores, in_order([*held, *both]))
    if not turned:
        return TypedPosition(view, typed, notes)
    if not thrown:
        thrown = list(without(DECK, typed)[-1:-18:-16])
        notes.append(
            f"Your throw was not given, so it is taken to be {thrown[0][0]} and {thrown[1][0]}."
        )
    return TypedPosition(_view_of_play(view, thrown, turned[0], played), typed, notes)


class _Conflict(NamedTuple):
    """This says why some cards cannot have been played in the order given."""

    cards_played: int  # before it
    cause: str


def _view_of_play(
    start: View, thrown: Sequence[Card], starter: Card, played: Sequence[Card]
) -> View:
    """Return seat 0's view after these cards, whose players and goes follow from the rules.

    `start` gives the dealer, the scores now, and a hand that may leave out what it has played.
    """
    others = [card for card in played if card not in start.hand]
    choices = combinations(others, KEPT - len(start.hand)) if len(start.hand) <= KEPT else ()
    tries = [_after(start, (*start.hand, *own), thrown, starter, played) for own in choices]
    found = [each for each in tries if isinstance(each, View)]
    if len(found) > 1:
        raise ValueError("it is not clear who played which card: give all four cards that you kept")
    if not found:
        conflicts = (each for each in tries if isinstance(each, _Conflict))
        usual = _Conflict(0, "you keep four cards, so give those that you hold and have played")
        raise ValueError(max(conflicts, default=usual).cause)
    return structs.replace(found[0], rules=start.rules, scores=start.scores)


def _after(
    start: View, kept: Move, thrown: Sequence[Card], starter: Card, played: Sequence[Card]
) -> View | _Conflict:
    """Play the cards. The other's hidden ones are taken to be high, so it says go if it can."""
    theirs = without(played, kept)
    rules = Rules(2, MAX_TARGET)
    if len(theirs) > KEPT:
        return _Conflict(
            0, f"{len(theirs)} of the cards played are not yours, and the opponent has 4"
        )
    spare = without(DECK, {*kept, *thrown, starter, *played})
    hidden = spare[::-1][: KEPT - len(theirs)]
    hands = in_order([*kept, *thrown]), in_order([*theirs, *hidden, *spare[:2]])
    deck = StackedDeck(DealtCards(hands, starter), seeded_deck(rules, 0))
    game = Game(rules, dealer=start.dealer, deck=deck)
    throws = tuple(thrown), spare[:2]
    for _ in throws:
        game.apply(throws[game.turn])
    for number, card in enumerate(played):
        if card not in game.legal:
            return _Conflict(number, _why_not(game.view(0), card, card in kept))
        game.apply((card,))
    if game.phase is not Phase.PLAY or set(kept) <= set(played):
        return _Conflict(
            len(played), "you have played all your cards, so there is nothing to choose"
        )
    if game.turn != 0:
        when = f"after {played[-1]} it is the opponent's turn" if played else "the opponent leads"
        return _Conflict(len(played), f"{when}, so add the card that they played")
    return game.view(0)


def _why_not(view: View, card: Card, is_own: bool) -> str:
    """Say why a card cannot be played next."""
    if is_own == (view.turn == 0):
        return f"{card} would take the count to {view.count + value(card)}, and 31 is the limit"
    if not view.played:
        leader = "you lead, since the crib is theirs" if view.turn == 0 else "the opponent leads"
        return f"{leader}, and {card} is {'your' if is_own else 'not your'} card"
    last = view.played[-1][1]
    if view.turn == 0:
        return f"after {last} it is your turn, and {card} is not one of the cards that you kept"
    return f"after {last} it is the opponent's turn, and {card} is your card"
