"""`arena advise` ranks the throws or the plays of a position."""

from argparse import ArgumentParser, Namespace

from arena.analysis.advice import Adviser
from arena.analysis.card_input import read_played, read_scores
from arena.analysis.typed_deals import TypedPosition, read_position
from arena.cli.flags import add_json, number, typed, typed_cards
from arena.errors import BadInput
from arena.ui.terminal.advice import print_moves, print_throws
from arena.ui.terminal.printing import print_json, say
from bots.kit import parse_request
from referee.cribbage.rules import KEPT, MAX_TARGET, Rules
from referee.cribbage.view import Phase

EXAMPLE = """arena advise 2C 5H 9D TD JS KH --dealer --scores 64-61
arena advise 4C 8D --dealer --starter 7C --played KH,7D,7H,7S,6H"""


def add_flags(parser: ArgumentParser) -> None:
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


def _position_of(args: Namespace) -> TypedPosition:
    if args.request is not None:
        if args.cards or args.scores or args.starter or args.played or args.thrown:
            raise ValueError(
                "--request holds the whole position, so give no cards or scores with it"
            )
        return TypedPosition(parse_request(args.request, args.target).view, {}, [])
    hand, starter, thrown = map(typed_cards, (args.cards, args.starter, args.thrown))
    played = read_played(" ".join(args.played))
    if not (starter or played or thrown) and len(hand) != 6:
        more = ". For a card of the play, add --starter and --played" if len(hand) <= KEPT else ""
        raise ValueError(f"give 6 cards (a two-player hand), not {len(hand)}{more}")
    if (played or thrown or starter) and (len(starter) != 1 or len(thrown) not in (0, 2)):
        raise ValueError("the play needs one --starter, and any --thrown must be two cards")
    table = Rules(2, args.target), args.scores or (0, 0), args.dealer
    return read_position(*table, hand=hand, starter=starter, thrown=thrown, played=played)


def main(args: Namespace) -> int:
    try:
        view, as_typed, notes = _position_of(args)
        adviser = Adviser(view, as_typed)
    except ValueError as error:
        raise BadInput(str(error)) from None
    has_figures = view.phase is Phase.THROW and view.players == 2
    if args.json:
        scores = view.scores[view.seat :] + view.scores[: view.seat]
        ranked = {"throws": adviser.throws()} if has_figures else {"moves": adviser.moves()}
        print_json({"dealer": view.own_crib, "scores": scores, **ranked, "warnings": notes})
        return 0
    if has_figures:
        print_throws(view, adviser.throws())
    else:
        print_moves(
            view, adviser.moves(), lambda cards: " ".join(as_typed.get(c, c) for c in cards)
        )
    for sentence in (
        "These are champion's estimates, against a good opponent whose ways are not known.",
        *notes,
    ):
        say(sentence)
    return 0
