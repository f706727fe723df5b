import random

import pytest

from referee._cards import DECK
from referee._protocol import Malformed, Refused, parse_ready, parse_reply
from support import damaged


@pytest.mark.parametrize(
    "line",
    ["discard TC KH", "DISCARD 10c,kh", "  discard   tc ,  KH \r", "discard TC KH game=ab x=1"],
)
def test_replies_are_read_leniently(line):
    assert parse_reply(line, "discard", "ab", False) == ["TC", "KH"]


@pytest.mark.parametrize(
    ("line", "why"),
    [
        ("discard 5H game=ab", "expected a `play`"),
        ("play 1H game=ab", "not a card"),
        ("play game=ab", "no card"),
        ("play 5H 6H game=ab", "one card"),
        ("play 5H", "repeat `game=`"),
        ("play 5H game=cd", "another game"),
    ],
)
def test_a_malformed_reply_says_why(line, why):
    with pytest.raises(Malformed, match=why):
        parse_reply(line, "play", "ab", True)


def test_greetings():
    assert parse_ready("ready") == (1, False)
    assert parse_ready("READY author=me results=yes tables=8") == (8, True)
    with pytest.raises(Refused, match=r"^two players only$"):
        parse_ready("refuse two players only")
    with pytest.raises(Malformed, match="tables"):
        parse_ready("ready tables=0")


def test_damaged_lines_give_results_or_our_own_errors():
    chance, outcomes = random.Random(1), set()
    for _ in range(5000):
        reply, ready = (
            damaged(line, chance).decode(errors="replace")
            for line in (b"discard 2C KH game=ab", b"ready tables=12 results=yes")
        )
        try:
            assert parse_ready(ready).tables >= 1
            assert set(parse_reply(reply, "discard", "ab", True)) <= set(DECK)
            outcomes.add("read")
        except (Malformed, Refused):
            outcomes.add("refused")
    assert outcomes == {"read", "refused"}
