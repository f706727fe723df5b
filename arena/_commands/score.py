"""`arena score`"""

from argparse import Namespace

from arena._commands._cards import given_cards
from arena._display.terminal import plural, print_json
from arena._figures.story import name_of
from referee._scoring import show_combinations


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
