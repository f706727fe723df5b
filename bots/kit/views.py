"""Turn a request's fields back into the view that they were written from.

Lines may be typed by hand, so anything missing or at odds is a `ValueError`. Fields are read in the
order in which the referee writes them, and any other spelling of a card is left to the rule book.
"""

from bots.kit.fields import Cursor
from referee.cribbage.cards import CardError, parse_card, parse_cards
from referee.cribbage.rules import MAX_TARGET, Rules
from referee.cribbage.view import View
from referee.fast import bits
from referee.fast.seat_view import SeatView

_RULES: dict[int, Rules] = {}  # by target and players
_LARGE = 1 << 30  # no number of a view is larger
_COUNTS = tuple(map(str, range(32)))


def read_view(playing: bool, line: str, target: int) -> View:
    view = SeatView()
    read_request(view, playing, line, target)
    key = 8 * view.target + view.players
    rules = _RULES.get(key)
    if rules is None:
        rules = _RULES[key] = Rules(view.players, view.target)
    return view.as_view(rules)


def read_request(view: SeatView, playing: bool, line: str, target: int) -> None:
    """Fill in a view from a `play` line, or else from a `discard` line."""
    if not 1 <= target <= MAX_TARGET:
        Rules(2, target)  # which says what is wrong
    view.target = target
    view.is_over = False
    view.events = view.played = view.pile_size = view.count = 0
    view.thrown = view.legal = 0
    view.starter = bits.NO_CARD
    cursor = Cursor(line)
    view.deal = 1
    if cursor.find(" deal="):
        cursor.whole_value()
        view.deal = min(cursor.number(), _LARGE)
    view.seat = view.turn = min(cursor.number_of(" seat="), _LARGE)
    view.dealer = min(cursor.number_of(" dealer="), _LARGE)
    _read_scores(view, cursor)
    if view.seat >= view.players:
        raise ValueError(f"there is no `seat` {view.seat} among {view.players} players")
    cursor.require(" hand=")
    view.hand = _cards(cursor)
    if playing:
        _read_play(view, cursor)
        return
    view.check_choice("")
    _check_agrees(
        cursor.value_of(" throw="), "throw", "2" if view.players == 2 else "1", "`scores`"
    )


def _read_scores(view: SeatView, cursor: Cursor) -> None:
    cursor.require(" scores=")
    players = 0
    while cursor.next_item():
        view.scores[players % 4] = min(cursor.number(), _LARGE)
        players += 1
    if not 2 <= players <= 4:
        raise ValueError(f"`scores` must have one for each of 2, 3 or 4 seats, not {players}")
    view.players = players
    view.check_scores()


def _read_play(view: SeatView, cursor: Cursor) -> None:
    cursor.require(" thrown=")
    view.thrown = _cards(cursor)
    cursor.require(" starter=")
    starter = _cards(cursor)
    if bits.size_of(starter) != 1:
        raise ValueError(f"`starter` must have 1 card, not {bits.size_of(starter)}")
    view.starter = bits.lowest(starter)
    count = cursor.value_of(" count=")
    pile = cursor.value_of(" pile=")
    source = "`history`, which is missing,"
    if cursor.find(" history="):
        source = "`history`"
        _read_history(view, cursor)
    _check_agrees(pile, "pile", ",".join(view.pile()), source)
    _check_agrees(count, "count", _COUNTS[view.count], source)
    view.check_choice(source)
    view.legal = bits.playable(view.hand, view.count)
    if cursor.find(" legal=") and _cards(cursor) != view.legal:
        fitting = ",".join(bits.names_of(view.legal))
        raise ValueError(f"`legal` is at odds with `hand`, of which {fitting} fit")


def _read_history(view: SeatView, cursor: Cursor) -> None:
    while cursor.next_item():
        seat = cursor.seat()
        if seat < 0 and cursor.text() == "reset":
            view.note(0, bits.RESET)
        elif not 0 <= seat < view.players:
            entry = cursor.text()[:20]
            raise ValueError(f"`history` has {entry!r}, not SEAT:CARD, SEAT:go or reset")
        elif (card := cursor.card(2)) != bits.NO_CARD:
            view.note(seat, card)
        elif cursor.is_go():
            view.note(seat, bits.GO)
        else:
            view.note(seat, bits.card_of(parse_card(cursor.text()[2:])))


def _cards(cursor: Cursor) -> bits.Cards:
    first = cursor.start
    cards = 0
    while cursor.next_item():
        card = cursor.card(0)
        if card == bits.NO_CARD or cards & bits.only(card):
            cursor.start = first
            cursor.whole_value()
            return _cards_as_typed(cursor.text(), cursor.key)
        cards |= bits.only(card)
    return cards


def _cards_as_typed(text: str, key: str) -> bits.Cards:
    try:
        names = parse_cards(text)
    except CardError as error:
        raise ValueError(f"in `{key.strip(' =')}`, {error}") from None
    return sum([bits.only(bits.card_of(name)) for name in names])


def _check_agrees(given: str | None, name: str, expected: str, source: str) -> None:
    """Check a field that only repeats what others say, if it was given."""
    if given is None or given == expected:
        return
    if given.upper().replace("10", "T") != expected.replace("10", "T"):
        raise ValueError(
            f"`{name}` is {given[:40] or 'empty'}, but {source} makes it {expected or 'empty'}"
        )
