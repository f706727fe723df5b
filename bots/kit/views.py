"""Turn a request's fields back into the view that they were written from.

Lines may be typed by hand, so anything missing or at odds is a `ValueError`. Fields are read in the
order in which the referee writes them, and any other spelling of a card is left to the rule book.
"""

from bots.kit.fields import Cursor, cursor_in, optional_field
from referee.cribbage import MAX_TARGET, CardError, Rules, View, parse_card, parse_cards
from referee.fast import bits
from referee.fast.seat_view import SeatView

_RULES: dict[int, Rules] = {}  # by target and players
_LARGE = 1 << 30  # no number of a view is larger
_FULL_ROW = 1 << 56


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
    cursor = cursor_in(line)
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
    throw_size = 2 if view.players == 2 else 1
    if cursor.find(" throw=") and _small_number(cursor) != throw_size:
        _check_agrees(line, " throw=", str(throw_size), "`scores`")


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
    count = _small_number(cursor) if cursor.find(" count=") else -1
    pile = _row_of_cards(cursor) if cursor.find(" pile=") else -1
    source = "`history`, which is missing,"
    if cursor.find(" history="):
        source = "`history`"
        _read_history(view, cursor)
    if pile != _pile_of(view):
        _check_agrees(cursor.line, " pile=", ",".join(view.pile()), source)
    if count != view.count:
        _check_agrees(cursor.line, " count=", str(view.count), source)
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


# A field that only repeats others is first compared as a number, which is -1 if it cannot be one.


def _small_number(cursor: Cursor) -> int:
    cursor.whole_value()
    number = 0 if 0 < cursor.end - cursor.start <= 2 else -1
    for place in range(cursor.start, cursor.end):
        digit = ord(cursor.line[place]) - ord("0")
        number = 10 * number + digit if number >= 0 and 0 <= digit <= 9 else -1
    return number


def _row_of_cards(cursor: Cursor) -> int:
    row = 0
    while cursor.next_item():
        row = _with_card(row, cursor.card(0))
    return row


def _pile_of(view: SeatView) -> int:
    row = 0
    for turn in range(view.played - view.pile_size, view.played):
        row = _with_card(row, view.plays[turn])
    return row if row >= 0 else -2


def _with_card(row: int, card: int) -> int:
    return 64 * row + card + 1 if 0 <= row < _FULL_ROW and card != bits.NO_CARD else -1


def _check_agrees(line: str, key: str, expected: str, source: str) -> None:
    given = optional_field(line, key)
    if key in line and given.upper().replace("10", "T") != expected.replace("10", "T"):
        raise ValueError(
            f"`{key.strip(' =')}` is {given[:40] or 'empty'},"
            f" but {source} makes it {expected or 'empty'}"
        )
