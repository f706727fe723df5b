"""Make up names for the people of a class list, and tell which names give a person away."""

import re
from collections.abc import Container, Iterable
from hashlib import blake2b
from itertools import count

from anyascii import anyascii

from arena.league.core.entrants import Person
from referee.formats.log import encode

MAX_ALIAS = 30
_SHORTEST_WITHIN = 4  # letters; a shorter name or id is in many aliases by chance
_SHORTEST_RUN = 6  # likewise, where it may be a part of a word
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


def _words(name: str) -> list[str]:
    return re.findall(r"[a-z0-9]+", anyascii(name).lower())


def words_of(name: str) -> frozenset[str]:
    """Return a name as it is compared: its words, in any order, case and accents."""
    return frozenset(_words(name))


def spelling_of(name: str) -> str:
    """Return a name's letters and digits, in a form that ignores the order of its words."""
    return " ".join(sorted(_words(name)))


def _gives_away(alias: list[str], mark: str) -> bool:
    words = _words(mark)
    letters = "".join(words)
    if len(letters) < _SHORTEST_WITHIN:
        return bool(words) and set(words) == set(alias)
    if set(words) <= set(alias):
        return True
    run_together = letters, "".join(reversed(words))
    return len(letters) >= _SHORTEST_RUN and any(each in "".join(alias) for each in run_together)


def names_anyone(alias: str, people: Iterable[Person]) -> bool:
    """Return whether an alias holds the name, id, login or address of any of these people."""
    words = _words(alias)
    return any(_gives_away(words, mark) for person in people for mark in person.marks)


def make_up_alias(seed: str, key: str, taken: Container[frozenset[str]]) -> str:
    """Draw a name that says nothing of its entrant to anyone who lacks the seed."""
    adjectives = _ADJECTIVES.split()
    nouns = _NOUNS.split()
    for attempt in count():
        drawn = blake2b(encode(["alias", seed, key, attempt])).digest()
        alias = f"{adjectives[drawn[0] % len(adjectives)]}-{nouns[drawn[1] % len(nouns)]}"
        if attempt > 20:
            alias += f"-{attempt}"
        if words_of(alias) not in taken:
            break
    return alias
