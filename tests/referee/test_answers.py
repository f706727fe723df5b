"""Saved answers, pauses, comments and numbers, with no process."""

import random

import msgspec
import pytest

from referee.cribbage.rules import Rules
from referee.formats.log import MAX_LOG_LINE, encode, read_deals
from referee.formats.replies import (
    MAX_COMMENT,
    LineReader,
    Replies,
    is_pause,
    parse_numbers,
    pause_reason,
)
from referee.match.annotations import fit_comments
from referee.match.answers import SavedAnswers, SavedBatch
from support import finish, tables

REQUESTS = "".join(f"play game={name} legal=5H,6H more={2 - n}\n" for n, name in enumerate("abc"))


def test_a_stateless_bot_is_asked_only_for_what_is_missing():
    saved = SavedAnswers()
    SavedBatch(saved, REQUESTS, True).save(Replies(["play 5H game=a"], {0: "why"}))
    batch = SavedBatch(saved, REQUESTS, True)
    assert [request.split()[1] for request in batch.to_ask] == ["game=b", "game=c"]
    whole = batch.replies(Replies(["play 6H game=b", "play 5H game=c"]))
    assert whole.lines == ["play 5H game=a", "play 6H game=b", "play 5H game=c"]
    assert (whole.comments, whole.fault) == ({0: "why"}, None)


def test_a_bot_with_a_memory_is_asked_again_but_its_first_answer_stands():
    saved = SavedAnswers()
    SavedBatch(saved, REQUESTS, False).save(Replies(["play 5H game=a"]))
    batch = SavedBatch(saved, REQUESTS, False)
    assert len(batch.to_ask) == 3
    assert batch.replies(Replies([f"play 6H game={n}" for n in "abc"])).lines[0] == "play 5H game=a"


def test_a_stray_line_costs_a_stateless_bot_no_answer():
    heard = Replies(["thinking", "play 5H game=a", "play 6H game=b"])
    whole = SavedBatch(SavedAnswers(), REQUESTS, True).replies(heard)
    assert whole.lines == heard.lines[1:]
    assert "another game" in whole.fault.detail


def test_the_answers_after_a_pause_are_saved_and_the_pause_is_not():
    saved = SavedAnswers()
    heard = Replies(["play 5H game=a", "pause no credit game=b", "play 6H game=c"])
    assert SavedBatch(saved, REQUESTS, True).replies(heard).lines == heard.lines[:2]
    assert SavedBatch(saved, REQUESTS, True).to_ask == ["play game=b legal=5H,6H"]


@pytest.mark.parametrize(
    ("line", "reason"),
    [("pause", "no reason given"), ("PAUSE: a=b down game=1f", "a=b down"), ("pauses 5H", None)],
)
def test_a_pause_is_read_with_its_reason(line, reason):
    assert (pause_reason(line) if is_pause(line) else None) == reason


def test_only_plain_finite_numbers_are_kept():
    line = "play 5H Tokens=412 cost=.5 p=1e-3 bad=nan big=1e999 x=²  <b>=1 model=m game=123"
    assert parse_numbers(line) == {"tokens": 412, "cost": 0.5, "p": 0.001}


def test_a_comment_over_the_limit_keeps_both_ends_and_says_that_it_was_cut():
    replies = Replies()
    LineReader().read(b"# first" + b" so" * 30_000 + b"\n# last\nplay 5H\n", replies, 1)
    (comment,) = replies.comments.values()
    assert len(comment) == MAX_COMMENT
    assert (comment[:5], comment[-4:], comment.count("cut to 20,000")) == ("first", "last", 1)


def test_no_comments_make_a_game_too_long_for_its_log():
    record = finish(tables(Rules(2, 500), "ab", b"k", range(1, 2))[0], random.Random(1)).record()
    deals = read_deals(record)
    for deal in deals:
        deal.comments = dict.fromkeys(deal.plays.split(), "\x01" * MAX_COMMENT)
    record.deals = msgspec.Raw(encode(deals))
    fit_comments(record)
    assert len(encode(record)) < MAX_LOG_LINE
