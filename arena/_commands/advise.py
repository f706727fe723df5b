"""`arena advise`"""

from argparse import Namespace

from arena._commands._cards import given_cards
from arena._display.terminal import decimal, percent, print_json, print_table
from arena._figures.advice import rank_throws


def main(args: Namespace) -> int:
    throws = rank_throws(given_cards(args.cards, 6, "a two-player hand"), args.dealer, args.scores)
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
