"""This module makes up the names under which the people of a class list are shown."""

import re
from collections.abc import Container
from hashlib import blake2b
from itertools import count

from referee.formats import encode

MAX_ALIAS = 30
_ADJECTIVES = """agile airy alert ample arctic bold brave breezy brisk calm candid chilly civil
cosmic cosy crisp curious daring deft dusky eager early fair fleet fluent foggy frosty gentle giddy
glad grand hardy hasty hidden humble icy jolly keen lively lofty loyal lucid lunar mellow mighty
misty modest nimble polar prompt quiet rapid rustic salty shady sleek snowy solar spry steady stormy
swift tidy witty"""
_NOUNS = """abacus acorn anchor anvil atlas badge banjo barrel beacon bobbin bridge bucket cabin
candle canoe cello chisel cobweb comet compass crayon cymbal domino easel engine fiddle funnel
gadget galleon glacier goblet hammock helmet igloo kettle ladder ladle lantern locket magnet mitten
muffin nebula oboe orbit paddle parcel pebble piston planet prism pulley quiver rocket saddle shovel
spindle teapot thimble trumpet tunnel turnip wagon whistle"""


def words_of(name: str) -> frozenset[str]:
    """Return a name as it is compared: its words, in any order and any letter case."""
    return frozenset(re.findall(r"[^\W_]+", re.sub("[\u200c\u200d]", "", name.casefold())))


def make_up_alias(seed: str, key: str, taken: Container[frozenset[str]]) -> str:
    """Draw a name that says nothing of its entrant to anyone who lacks the seed."""
    adjectives = _ADJECTIVES.split()
    nouns = _NOUNS.split()
    for attempt in count():
        drawn = blake2b(encode(["alias", seed, key, attempt])).digest()
        alias = f"{adjectives[drawn[0] % len(adjectives)]}-{nouns[drawn[1] % len(nouns)]}"
        alias += f"-{attempt}" * (attempt > 20)
        if words_of(alias) not in taken:
            break
    return alias
