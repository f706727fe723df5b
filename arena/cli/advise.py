"""`arena advise`"""

import re
from argparse import ArgumentParser, Namespace
from collections import Counter
from collections.abc import Iterable
from itertools import islice

from arena.analysis import rank_moves, rank_throws, read_scores, view_of_play
from arena.cli.flags import add_json, given_cards, number, typed, typed_cards
from arena.errors import BadInput
from arena.ui.terminal import print_json, print_moves, print_throws
from bots.kit import parse_request
from referee.cribbage import (
    DECK,
    KEPT,
    MAX_TARGET,
    Card,
    Phase,
    Rules,
    View,
    check_start,
    in_order,
    without,
)

_EXAMPLE = "arena advise 4C 8D --dealer --scores 111-117 --starter 7C --played KH,7D,7H,7S,6H"


def add_flags(parser: ArgumentParser) -> None:
    parser.epilog = f"For a card of the play: {_EXAMPLE}"
    held = "six to throw from, such as 2C 5H 9D TD JS KH; in the play, those that you kept"
    parser.add_argument("cards", nargs="*", metavar="CARD", help=held)
    role = parser.add_mutually_exclusive_group(required=True)
    role.add_argument("--dealer", action="store_true", help="the crib is yours")
    role.add_argument("--pone", action="store_true", help="the crib is theirs")
    role.add_argument("--request", metavar="LINE", help="a protocol line, for any table size")
    parser.add_argument("--scores", type=typed(read_scores), metavar="MINE-THEIRS", help="just now")
    parser.add_argument(
        "--target", type=number(most=MAX_TARGET), default=121, metavar="N", help="default: 121"
    )
    play = parser.add_argument_group("in the play")
    play.add_argument("--starter", nargs=1, default=[], metavar="CARD")
    laid = "by both players in this deal, in order"
    play.add_argument("--played", nargs="+", default=[], metavar="CARD", help=laid)
    play.add_argument(
        "--thrown", nargs="+", default=[], metavar="CARD", help="your two, if you like"
    )
    add_json(parser)


def _told(args: Namespace, notes: list[str]) -> tuple[View, dict[Card, str]]:
    """The position, and how to show its cards."""
    laid = re.sub(r"(?i)\bgo\b", "", " ".join(args.played))
    hand, starter, thrown, played = map(
        typed_cards, (args.cards, args.starter, args.thrown, [laid])
    )
    rules, scores = Rules(2, args.target), args.scores or (0, 0)
    check_start(rules, scores, 0)
    if not (starter or played or thrown) and len(hand) != 6:
        more = ". For a card of the play, add --starter and --played" * (len(hand) <= KEPT)
        raise ValueError(f"give 6 cards (a two-player hand), not {len(hand)}{more}")
    if (played or thrown or starter) and (len(starter) != 1 or len(thrown) not in (0, 2)):
        raise ValueError("the play needs one --starter, and any --thrown must be two cards")
    both = Counter(hand) & Counter(played) if len(hand) == KEPT else Counter()
    if any(len(card) == 1 for card in both):
        raise ValueError("without suits, leave out of your hand the cards that you have played")
    held = [card for card in hand if card not in both]
    shown = given_cards([*starter, *held, *thrown, *played], 0 if starter else None)
    if list(shown) != list(shown.values()):
        notes.append("Some suits were not given, so this allows for no flush.")
    cards = iter(shown)
    turned, held, thrown, played = (
        list(islice(cards, len(n))) for n in (starter, held, thrown, played)
    )
    view = View(rules, Phase.THROW, 0, 0, 1, int(args.pone), scores, in_order([*held, *both]))
    if not turned:
        return view, shown
    if not thrown:
        thrown = list(without(DECK, shown)[-1:-18:-16])
        notes.append(
            f"With no --thrown, your throw is taken to be {thrown[0][0]} and {thrown[1][0]}."
        )
    return view_of_play(view, thrown, turned[0], played), shown


def main(args: Namespace) -> int:
    notes: list[str] = []
    try:
        if args.request is None:
            view, shown = _told(args, notes)
        elif args.cards or args.scores or args.starter or args.played or args.thrown:
            raise ValueError(
                "--request holds the whole position, so give no cards or scores with it"
            )
        else:
            view, shown = parse_request(args.request, args.target).view, {}
    except ValueError as error:
        raise BadInput(str(error)) from None

    def spell(cards: Iterable[Card]) -> str:
        return " ".join(shown.get(card, card) for card in cards)

    facts = {"dealer": view.own_crib, "scores": view.scores[view.seat :] + view.scores[: view.seat]}
    if view.phase is Phase.THROW and view.players == 2:
        throws = rank_throws(view)
        if args.json:
            print_json({**facts, "throws": throws, "warnings": notes})
            return 0
        print_throws(view, throws, spell)
    else:
        try:
            moves = rank_moves(view)
        except ValueError as error:
            raise BadInput(str(error)) from None
        if args.json:
            print_json({**facts, "moves": moves, "warnings": notes})
            return 0
        print_moves(view, moves, spell)
    print("These are champion's estimates, against a strong opponent.", *notes, sep="\n")
    return 0
