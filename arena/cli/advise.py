"""`arena advise`"""

from argparse import ArgumentParser, Namespace

from arena.analysis import rank_throws
from arena.cli.flags import add_json, given_cards, typed
from arena.config import whole_number
from arena.ui.terminal import decimal, percent, print_json, print_table
from referee.cribbage import Phase, Rules, View, in_order


def _scores(text: str) -> tuple[int, int]:
    if text.count(",") != 1:
        raise ValueError("must be two scores with a comma between, such as 98,105")
    mine, theirs = (whole_number(part, 0, 120) for part in text.split(","))
    return mine, theirs


def add_flags(parser: ArgumentParser) -> None:
    parser.add_argument("cards", nargs="+", metavar="CARD", help="such as 2C 5H 9D TD JS KH")
    role = parser.add_mutually_exclusive_group(required=True)
    role.add_argument("--dealer", action="store_true", help="the crib is yours")
    role.add_argument("--pone", action="store_true", help="the crib is theirs")
    parser.add_argument("--scores", type=typed(_scores), default=(0, 0), metavar="MINE,THEIRS")
    add_json(parser)


def main(args: Namespace) -> int:
    hand = in_order(given_cards(args.cards, 6, "a two-player hand"))
    throws = rank_throws(View(Rules(), Phase.THROW, 0, 0, 1, int(args.pone), args.scores, hand))
    if args.json:
        print_json({"dealer": args.dealer, "scores": args.scores, "throws": throws})
        return 0
    role, crib = ("dealer", "Your") if args.dealer else ("pone", "Their")
    print_table(
        f"As {role}, on {args.scores[0]} against {args.scores[1]}",
        ["Throw", "Keep", "Hand\nleast", "\nmean", "\nbest", f"{crib}\ncrib", "Winning\nchance"],
        (
            [
                *(" ".join(each.cards), " ".join(each.keep)),
                *(each.hand_least, decimal(each.hand_mean), each.hand_best),
                *(decimal(each.crib_mean), percent(each.win_chance, 2)),
            ]
            for each in throws
        ),
        words=(0, 1),
    )
    print("The crib and the chance are champion's estimates, against a strong opponent.")
    return 0
