"""`arena score`"""

from argparse import ArgumentParser, Namespace

from arena.cli.flags import add_json, given_cards
from arena.ui.narration import name_of
from arena.ui.terminal import plural, print_json
from referee.cribbage import show_combinations


def add_flags(parser: ArgumentParser) -> None:
    parser.add_argument("cards", nargs="+", metavar="CARD", help="four cards, then the starter")
    parser.add_argument("--crib", action="store_true", help="count it as a crib")
    add_json(parser)


def main(args: Namespace) -> int:
    *hand, starter = given_cards(args.cards, 5, "a hand of four, then the starter")
    found = show_combinations(hand, starter, args.crib)
    points = sum(each.points for each in found)
    if args.json:
        facts = {"hand": hand, "starter": starter, "crib": args.crib}
        print_json({"points": points, **facts, "combinations": found})
        return 0
    for each in found:
        print(f"{each.points:3}  {name_of(each).removeprefix('a '):13} {' '.join(each.cards)}")
    whose = "the crib" if args.crib else "the hand"
    print(f"{plural(points, 'point')} for {whose} {' '.join(hand)}, with the starter {starter}")
    return 0
