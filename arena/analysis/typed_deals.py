"""Work out a two-player deal from what a person remembers of it.

They need not give suits, nor say who played which card. Each way to share the played cards between
the two is tried on the rule book.
"""

from collections.abc import Iterator, Sequence
from itertools import combinations, islice
from typing import NamedTuple

from msgspec.structs import replace

from arena.analysis.card_input import GO, with_suits
from referee.cribbage.cards import DECK, Card, CardError, Move, in_order, value, without
from referee.cribbage.deck import DealtCards, seeded_deck
from referee.cribbage.events import SaidGo
from referee.cribbage.game import Game, check_start
from referee.cribbage.redeal import StackedDeck
from referee.cribbage.rules import KEPT, MAX_COUNT, MAX_TARGET, Rules
from referee.cribbage.view import Phase, View

NO_SUITS = "Some suits were not given, so this allows for no flush."
_ENDLESS = Rules(2, MAX_TARGET)


class TypedPosition(NamedTuple):
    view: View
    typed: dict[Card, str]  # each card as it was given, perhaps with no suit
    notes: list[str]  # on what had to be assumed


class Reading(NamedTuple):
    """One way in which a deal may have gone, for seat 0 and from scores of nothing."""

    game: Game
    decisions: list[tuple[View, Move]]
    typed: dict[Card, str]
    goes: int  # how many of those that were written down it has the opponent say


class _Conflict(NamedTuple):
    """Why some cards cannot have been played in the order given."""

    cards_played: int  # before it
    cause: str


def take_out(hand: Sequence[str], cards: Sequence[str]) -> tuple[list[str], list[str]] | None:
    """Split a hand into the rest and these cards, if it has them. Either may lack its suit."""
    rest = list(hand)
    taken = list(cards)
    for place in sorted(range(len(cards)), key=lambda place: -len(cards[place])):
        card = cards[place]
        alike = [each for each in rest if each.startswith(card) or card.startswith(each)]
        if not alike:
            return None
        found = card if card in alike else alike[0]
        rest.remove(found)
        taken[place] = max(card, found, key=len)
    return rest, taken


def _shares(
    hand: Sequence[str], played: Sequence[str]
) -> Iterator[tuple[list[str], dict[int, str]]]:
    """Yield what the seat may still hold, with the cards that it then played, by their places."""
    is_whole = len(hand) == KEPT
    for size in range(KEPT + 1) if is_whole else [KEPT - len(hand)]:
        for places in combinations(range(len(played)), size):
            own = [played[place] for place in places]
            if split := take_out(hand, own) if is_whole else (list(hand), own):
                yield split[0], dict(zip(places, split[1], strict=True))


def read_play(
    dealing: bool, hand: Sequence[str], starter: str, thrown: Sequence[str], played: Sequence[str]
) -> list[Reading]:
    """Return each way in which these cards could have been played, or raise `ValueError`.

    The `hand` is the four kept cards, or else only those that are still held.
    """
    cards = [card for card in played if card != GO]
    if len(cards) > 2 * KEPT or len(hand) > KEPT:
        raise ValueError("each player keeps four cards, so at most eight are played")
    goes = {place - played[:place].count(GO) for place, card in enumerate(played) if card == GO}
    tries = []
    for held, own in _shares(hand, cards):
        laid = [own.get(place, card) for place, card in enumerate(cards)]
        tries.append(_try(dealing, starter, sorted(held), thrown, laid, set(own), goes))
    if found := [each for each in tries if isinstance(each, Reading)]:
        return [each for each in found if each.goes == max(other.goes for other in found)]
    usual = _Conflict(0, "you keep four cards, so give those that you hold and have played")
    conflicts = (each for each in tries if isinstance(each, _Conflict))
    raise ValueError(max(conflicts, default=usual).cause)


def _try(
    dealing: bool,
    starter: str,
    held: Sequence[str],
    thrown: Sequence[str],
    played: Sequence[str],
    own: set[int],
    goes: set[int],
) -> Reading | _Conflict:
    """Play the cards. The other's hidden ones are taken to be high, so it says go if it can."""
    given = [starter, *held, *thrown, *played]
    try:
        typed = dict(zip(with_suits(given, 0), given, strict=True))
    except CardError as error:
        return _Conflict(-1, str(error))
    cards = iter(typed)
    (turned,), held, thrown, played = (
        list(islice(cards, len(some))) for some in ([starter], held, thrown, played)
    )
    theirs = [card for place, card in enumerate(played) if place not in own]
    kept = [*held, *without(played, theirs)]
    too_many = theirs[KEPT:]
    del theirs[KEPT:]
    spare = list(without(DECK, typed))
    thrown = thrown or [spare.pop(-17), spare.pop()]
    hidden = spare[::-1][: KEPT - len(theirs)]
    hands = in_order([*kept, *thrown]), in_order([*theirs, *hidden, *spare[:2]])
    deck = StackedDeck(DealtCards(hands, turned), seeded_deck(_ENDLESS, 0))
    game = Game(_ENDLESS, dealer=int(not dealing), deck=deck)
    throws = in_order(thrown), in_order(spare[:2])
    decisions = []
    goes_said = 0
    for number, move in enumerate([throws[game.turn], throws[1 - game.turn], *zip(played)], -2):
        if move[0] in too_many:
            return _Conflict(
                number, f"{typed[move[0]]} is not yours, and the opponent has played 4"
            )
        if move not in game.legal_moves():
            return _Conflict(number, _why_not(game.view(0), move[0], number in own, typed))
        if game.turn == 0 and len(game.legal_moves()) > 1:
            decisions.append((game.view(0), move))
        goes_said += SaidGo(1) in game.apply(move) and number + 1 in goes
    return Reading(game, decisions, typed, goes_said)


def _why_not(view: View, card: Card, is_own: bool, typed: dict[Card, str]) -> str:
    """Say why a card cannot be played next."""
    name = typed[card]
    if is_own == (view.turn == 0) or view.count + value(card) > MAX_COUNT:
        return f"{name} would take the count to {view.count + value(card)}, and 31 is the limit"
    if not view.played:
        leader = "you lead, since the crib is theirs" if view.turn == 0 else "the opponent leads"
        return f"{leader}, and {name} is {'your' if is_own else 'not your'} card"
    last = typed[view.played[-1][1]]
    if view.turn == 0:
        return f"after {last} it is your turn, and {name} is not one of the cards that you kept"
    return f"after {last} it is the opponent's turn, and {name} is your card"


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
    if starter:
        reading = _awaiting_a_card(read_play(dealing, hand, starter[0], thrown, played))
        typed = reading.typed
        view = replace(reading.game.view(0), rules=rules, scores=scores)
    else:
        given = sorted(hand)  # so that their order changes nothing
        typed = dict(zip(with_suits(given), given, strict=True))
        view = View(rules, Phase.THROW, 0, 0, 1, int(not dealing), scores, in_order(typed))
    notes = [] if list(typed) == list(typed.values()) else [NO_SUITS]
    if starter and not thrown:
        first, second = (card[0] for card in view.thrown)
        notes.append(f"Your throw was not given, so it is taken to be {first} and {second}.")
    return TypedPosition(view, typed, notes)


def _awaiting_a_card(readings: Sequence[Reading]) -> Reading:
    """Return the one reading in which the seat is to play, or raise `ValueError`."""
    holding = [each for each in readings if not each.game.past and each.game.view(0).hand]
    on_turn = [each for each in holding if each.game.turn == 0]
    if len(on_turn) > 1:
        raise ValueError(
            "it is not clear who played which card: give all four cards that you kept, with suits"
        )
    if on_turn:
        return on_turn[0]
    if not holding:
        raise ValueError("you have played all your cards, so there is nothing to choose")
    when = "the opponent leads"
    if played := holding[0].game.deal.plays:
        when = f"after {holding[0].typed[played[-1]]} it is the opponent's turn"
    raise ValueError(f"{when}, so add the card that they played")
