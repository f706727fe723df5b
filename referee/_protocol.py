"""The lines of `protocol.md`: what the referee writes, and how it reads what a bot writes."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from typing import NamedTuple

from referee._cards import Card, CardError, in_order, parse_card
from referee._rules import MAX_TARGET, Game, Rules

VERSION = 1
MAX_LINE = 4096  # bytes, in either direction
MAX_COMMENT = 300  # characters kept with one move
MAX_TABLES = 4096

# Formatting numbers would be half the cost of a request.
_TEXT = [str(number) for number in range(MAX_TABLES)]
_MORE = [f" more={more}\n" for more in _TEXT]
_REST = [f",{score}" for score in _TEXT[: MAX_TARGET + 1]]
_COUNTS = [f" count={count} pile=" for count in range(32)]
# Which of a deal's random numbers goes with a play, by the seat and the cards that it holds.
_NTH = [[4 * seat + (1 - held) % 4 for held in range(5)] for seat in range(4)]


class Malformed(Exception):
    """A line from a bot that is not the reply that was due."""


class Refused(Exception):
    """The bot declines the rules."""


class Ready(NamedTuple):
    tables: int = 1
    results: bool = False


def hello(rules: Rules, move_ms: int) -> str:
    points = ",".join(map(str, rules.points))
    return (
        f"hello protocol={VERSION} players={rules.players} target={rules.target}"
        f" points={points} move_ms={move_ms}"
    )


@cache
def _places(deal: int, dealer: int) -> list[str]:
    return [f" deal={deal} seat={seat} dealer={dealer} scores=" for seat in range(4)]


def requests(
    game: Game, tokens: Sequence[str], randoms: Mapping[int, Sequence[str]]
) -> Iterator[str]:
    """Each time it is asked, all that the seat then on turn may know: a request up to `more`."""
    scores, two = game.scores, game.rules.players == 2
    throw = f" throw={game.rules.hand_size - 4} random="
    while True:
        deal = game.deal
        places, numbers = _places(deal.number, deal.dealer), randoms[deal.number]
        hands, history, thrown = deal.hands, deal.history, deal.thrown
        while game.deal is deal:
            seat = game.turn
            hand = hands[seat]
            held = ",".join(hand)
            rest = _REST[scores[1]] if two else "," + ",".join(map(str, scores[1:]))
            if legal := game.legal:
                yield (
                    f"play game={tokens[seat]}{places[seat]}{_TEXT[scores[0]]}{rest} hand={held}"
                    f" thrown={','.join(thrown[seat])} starter={deal.starter}"
                    f"{_COUNTS[deal.count]}{','.join(deal.pile)} history={','.join(history)}"
                    f" legal={held if legal is hand else ','.join(legal)}"
                    f" random={numbers[_NTH[seat][len(hand)]]}"
                )
            else:
                yield (
                    f"discard game={tokens[seat]}{places[seat]}{_TEXT[scores[0]]}{rest} hand={held}"
                    f"{throw}{numbers[4 * seat]}"
                )


def batch(requests: Sequence[str]) -> str:
    """Requests as lines, each saying how many `more` follow it."""
    parts = [""] * (2 * len(requests))
    parts[::2], parts[1::2] = requests, _MORE[len(requests) - 1 :: -1]
    return "".join(parts)[:-1]


def result(game: Game, number: int, token: str, seat: int) -> str:
    """How deal `number` ended."""
    deal = game.deals[number - 1]
    over = game.winner is not None and deal is game.deal
    crib = in_order(deal.crib) if deal.crib_shown else []
    return (
        f"result game={token} deal={number} seat={seat} dealer={deal.dealer}"
        f" scores={','.join(map(str, game.scores if over else deal.scores))}"
        f" starter={deal.cards.starter if deal.starter_turned else ''}"
        f" history={','.join(deal.history)} crib={','.join(crib)}"
    ) + (f" winner={game.winner}" if over else "")


def _parts(line: str) -> tuple[str, list[str], dict[str, str]]:
    """A line's verb, the words before its first field, and its fields."""
    verb, *rest = line.split() or [""]
    words: list[str] = []
    fields: dict[str, str] = {}
    for word in rest:
        key, is_field, value = word.partition("=")
        if is_field:
            fields[key.lower()] = value
        else:
            words += filter(None, word.split(","))
    return verb.lower(), words, fields


def parse_ready(line: str) -> Ready:
    verb, _, fields = _parts(line)
    if verb == "refuse":
        raise Refused(line.strip()[len(verb) :].strip() or "no reason given")
    if verb != "ready":
        raise Malformed("expected `ready` or `refuse REASON`")
    tables = fields.get("tables", "1")
    if not (tables.isascii() and tables.isdigit() and len(tables) < 20 and int(tables) > 0):
        raise Malformed("`tables` must be a whole number from 1 up")
    results = fields.get("results", "no").lower()
    if results not in ("yes", "no"):
        raise Malformed("`results` must be `yes` or `no`")
    return Ready(int(tables), results == "yes")


def parse_reply(line: str, verb: str, token: str, needs_token: bool) -> list[Card]:
    """The cards of a reply to a `verb` request. Whether they are allowed is for the rules."""
    said, words, fields = _parts(line)
    if said != verb:
        raise Malformed(f"expected a `{verb}` reply")
    try:
        cards = [parse_card(word) for word in words]
    except CardError as error:
        raise Malformed(str(error)) from None
    if not cards:
        raise Malformed("the reply names no card")
    if verb == "play" and len(cards) > 1:
        raise Malformed(f"a play names one card, not {len(cards)}")
    if "game" not in fields:
        if needs_token:
            raise Malformed("a bot that asks for tables must repeat `game=` in every reply")
    elif fields["game"].lower() != token:
        raise Malformed("the reply is for another game: a line was lost, added or out of order")
    return cards
