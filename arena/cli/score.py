"""`arena score` counts a hand."""

from argparse import ArgumentParser, Namespace
from dataclasses import replace

from arena.cli.flags import add_json, given_cards, typed_cards
from arena.errors import BadInput
from arena.narration.words import call_show
from arena.ui.terminal.printing import print_json, say
from referee.cribbage.cards import Card
from referee.cribbage.scoring import Combination, Pattern, points_of, show_combinations
from referee.formats.text import plural

EXAMPLE = "arena score 4C 4D 5H 6S 6C"


def add_flags(parser: ArgumentParser) -> None:
    parser.add_argument("cards", nargs="+", metavar="CARD", help="four cards, then the starter")
    parser.add_argument("--crib", action="store_true", help="count it as a crib")
    add_json(parser)


def _suited_cards(found: Combination, starter: Card) -> list[Card]:
    """Return the cards whose suits a flush or his nobs depends on."""
    return [*found.cards, starter] if found.kind is Pattern.NOBS else list(found.cards)


def main(args: Namespace) -> int:
    if len(typed := typed_cards(args.cards)) != 5:
        raise BadInput(f"give 5 cards (a hand of four, then the starter), not {len(typed)}")
    *hand, starter = shown = given_cards(typed, starter=4)
    found = [
        replace(each, cards=tuple(map(shown.__getitem__, each.cards)))
        for each in show_combinations(hand, starter, args.crib)
        if each.kind not in (Pattern.FLUSH, Pattern.NOBS)
        or all(shown[card] == card for card in _suited_cards(each, starter))
    ]
    points = points_of(found)
    notes = []
    if list(shown) != typed:
        notes.append("Some suits were not given, so they count for no flush or nobs.")
    if args.json:
        facts = {"hand": typed[:4], "starter": typed[4], "crib": args.crib}
        facts["said"] = call_show(found)
        print_json({"points": points, **facts, "combinations": found, "warnings": notes})
        return 0
    for each in found:
        print(f"{each.points:3}  {each.name.removeprefix('a '):13} {' '.join(each.cards)}")
    if found:
        say(f"{call_show(found).capitalize()}.")
    whose = f"{'the crib' if args.crib else 'the hand'} {' '.join(typed[:4])}"
    print(f"{plural(points, 'point')} for {whose}, with the starter {typed[4]}", *notes, sep="\n")
    return 0
