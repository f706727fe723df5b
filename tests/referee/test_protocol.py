import random

import pytest

from referee.cribbage.cards import DECK
from referee.formats.faults import Fault, Malformed, Refused
from referee.formats.replies import LineReader, Replies, parse_ready, parse_reply
from support import damaged


@pytest.mark.parametrize(
    "line",
    ["discard TC KH", "DISCARD 10c,kh", "  discard   tc ,  KH \r", "discard TC KH game=ab x=1"],
)
def test_replies_are_read_leniently(line):
    assert parse_reply(line, "discard", "ab", False) == ("TC", "KH")


@pytest.mark.parametrize(
    ("line", "why"),
    [
        ("discard 5H game=ab", Malformed.WRONG_VERB),
        ("play 1H game=ab", Malformed.BAD_CARD),
        ("play game=ab", Malformed.NO_CARD),
        ("play 5H 6H game=ab", Malformed.TOO_MANY_CARDS),
        ("play 5H", Malformed.NO_TOKEN),
        ("play 5H game=cd", Malformed.WRONG_TOKEN),
    ],
)
def test_a_malformed_reply_says_why(line, why):
    with pytest.raises(Fault) as raised:
        parse_reply(line, "play", "ab", True)
    assert (raised.value.reason, raised.value.kind) == (why, "malformed")


@pytest.mark.parametrize("piece", [1, 7, 1000])
def test_lines_are_the_same_however_the_bytes_arrive_and_a_surplus_waits(piece):
    data = "play 5H\n\n# a\n#é \r\n PLAY 6H\r\nplay 7H\nplay 8H\npla".encode()
    reader, replies = LineReader(), Replies()
    for start in range(0, len(data), piece):
        reader.read(data[start : start + piece], replies, 3)
    assert (replies.lines, replies.comments) == (["play 5H", "PLAY 6H", "play 7H"], {1: "a\né"})
    assert reader.unread == b"play 8H\npla"


def test_greetings():
    assert parse_ready("ready") == (1, False, False)
    assert parse_ready("READY author=me results=yes tables=8") == (8, True, False)
    with pytest.raises(Refused, match=r"^two players only$"):
        parse_ready("refuse two players only")
    with pytest.raises(Fault, match="tables"):
        parse_ready("ready tables=0")


def test_damaged_lines_give_results_or_our_own_errors():
    rng, outcomes = random.Random(1), set()
    for _ in range(5000):
        reply, ready = (
            damaged(line, rng).decode(errors="replace")
            for line in (b"discard 2C KH game=ab", b"ready tables=12 results=yes")
        )
        try:
            assert parse_ready(ready).tables >= 1
            assert set(parse_reply(reply, "discard", "ab", True)) <= set(DECK)
            outcomes.add("read")
        except (Fault, Refused):
            outcomes.add("refused")
    assert outcomes == {"read", "refused"}
