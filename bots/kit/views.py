"""This module turns a request's fields back into the `View` that they were written from."""

from collections.abc import Mapping, Sequence

from bots.kit.fields import all_fields
from referee.cribbage import (
    KEPT,
    MAX_COUNT,
    Card,
    CardError,
    CountReset,
    Phase,
    Played,
    PlayEvent,
    Rules,
    SaidGo,
    View,
    check_start,
    in_order,
    left_of,
    parse_card,
    parse_cards,
    play_points,
    playable,
    total,
)


def read_view(playing: bool, line: str, target: int) -> View:
    """Parse a request's view.

    Lines may be typed by hand, so anything missing or at odds is a `ValueError`.
    """
    fields = all_fields(line)
    scores = tuple(_number("scores", text) for text in _required(fields, "scores").split(","))
    if len(scores) not in (2, 3, 4):
        raise ValueError(f"`scores` must have one for each of 2, 3 or 4 seats, not {len(scores)}")
    rules = Rules(len(scores), target)
    seat, dealer = (_number(name, _required(fields, name)) for name in ("seat", "dealer"))
    check_start(rules, scores, dealer)
    if seat >= rules.players:
        raise ValueError(f"there is no `seat` {seat} among {rules.players} players")
    deal = _number("deal", fields.get("deal", "1"))
    hand = in_order(_cards(fields, "hand"))
    if not playing:
        _check_size("`hand`", hand, rules.hand_size)
        _check_agrees(fields, "throw", str(rules.throw_size), "`scores`")
        return View(rules, Phase.THROW, seat, seat, deal, dealer, scores, hand)
    thrown = in_order(_cards(fields, "thrown"))
    starter = _cards(fields, "starter")
    _check_size("`thrown`", thrown, rules.throw_size)
    _check_size("`starter`", starter, 1)
    history, pile = read_history(fields.get("history", ""), rules.players)
    count = total(pile)
    position = (seat, seat, deal, dealer, scores, hand, thrown, starter[0])
    view = View(rules, Phase.PLAY, *position, pile, history, count, playable(hand, count))
    _check_play(view, fields)
    return view


def read_history(text: str, players: int) -> tuple[tuple[PlayEvent, ...], tuple[Card, ...]]:
    """Return the events of a `history` field, and the pile that they leave."""
    events: list[PlayEvent] = []
    pile: tuple[Card, ...] = ()
    for entry in text.split(",") if text else ():
        seat, _, what = entry.partition(":")
        if entry == "reset":
            pile = ()
            events.append(CountReset())
        elif seat not in ("0", "1", "2", "3")[:players]:
            raise ValueError(f"`history` has {entry[:20]!r}, not SEAT:CARD, SEAT:go or reset")
        elif what == "go":
            events.append(SaidGo(int(seat)))
        else:
            pile += (parse_card(what),)
            if total(pile) > MAX_COUNT:
                raise ValueError(f"`history` passes 31 at {entry}: is a `reset` missing?")
            events.append(Played(int(seat), pile[-1], play_points(pile)))
    return tuple(events), pile


def _check_play(view: View, fields: Mapping[str, str]) -> None:
    source = "`history`" if "history" in fields else "`history`, which is missing,"
    _check_agrees(fields, "pile", ",".join(view.pile), source)
    _check_agrees(fields, "count", str(view.count), source)
    played = view.played
    seats = [seat for seat, _ in played]
    _check_size(f"`hand` with the seat's cards in {source.rstrip(',')}", view.kept, KEPT)
    if any(seats.count(seat) > KEPT for seat in seats):
        raise ValueError(f"in `history` a seat plays more than {KEPT} cards")
    if (leader := left_of(view.dealer, view.players)) != [*seats, view.seat][0]:
        raise ValueError(f"{source} is at odds with `dealer`: seat {leader} leads")
    cards = [*view.hand, *view.thrown, view.starter, *(card for _, card in played)]
    if len(set(cards)) < len(cards):
        twice = next(card for card in cards if cards.count(card) > 1)
        raise ValueError(f"{twice} is twice among `hand`, `thrown`, `starter` and `history`")
    if not view.legal:
        raise ValueError(f"no card of `hand` fits a count of {view.count}")
    if "legal" in fields and in_order(_cards(fields, "legal")) != view.legal:
        raise ValueError(f"`legal` is at odds with `hand`, of which {','.join(view.legal)} fit")


def _required(fields: Mapping[str, str], name: str) -> str:
    if name not in fields:
        raise ValueError(f"the request has no `{name}` field")
    return fields[name]


def _number(name: str, text: str) -> int:
    if not (text.isascii() and text.isdigit()):
        raise ValueError(f"`{name}` must be a whole number, not {text[:20]!r}")
    return int(text)


def _cards(fields: Mapping[str, str], name: str) -> list[Card]:
    try:
        return parse_cards(_required(fields, name))
    except CardError as error:
        raise ValueError(f"in `{name}`, {error}") from None


def _check_size(what: str, cards: Sequence[Card], size: int) -> None:
    if len(cards) != size:
        raise ValueError(f"{what} must have {size} card{'s' * (size != 1)}, not {len(cards)}")


def _check_agrees(fields: Mapping[str, str], name: str, expected: str, source: str) -> None:
    if fields.get(name, expected).upper().replace("10", "T") != expected.replace("10", "T"):
        given = fields[name][:40] or "empty"
        raise ValueError(f"`{name}` is {given}, but {source} makes it {expected or 'empty'}")
