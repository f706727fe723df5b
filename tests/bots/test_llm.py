"""The bot that plays for a model, against a server that sends what real ones have been seen to."""

import random
import time
from email.utils import formatdate
from pathlib import Path

import pytest
from models import KEY, completion, failure, serving, sound

from bots.kit import Pause, Play
from bots.kit.requests import Hello
from bots.llm.answers import BadAnswer, read_move
from bots.llm.journal import Journal
from bots.llm.player import LanguageModel
from referee.cribbage.cards import DECK
from referee.match.models import ModelSetup, ModelSpec, Price

PLAY = (
    "play game={} seat=0 dealer=1 scores=3,9 hand=AS,5H,9S,JC thrown=4D,TD starter=2C count=0"
    " pile= history= legal=AS,5H,9S,JC random=7"
)
QUICKLY = {"retry-after-ms": "1"}


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    with serving() as server:
        yield server


def bot_on(server, **fields):
    return LanguageModel(
        ModelSetup(ModelSpec("mock", server.url, "$position\n$task", **fields), "calls")
    )


def play(bot, game=1, move_ms=20_000):
    request = Play(PLAY.format(game), 121, Hello(f"hello players=2 move_ms={move_ms}"))
    return bot.play(request), request


def in_turn(*replies):
    return lambda call, prompt: replies[min(call, len(replies) - 1)]


@pytest.mark.parametrize(
    "answer",
    [
        "<think>The worst would be 5H.\nMOVE: 5H</think>\nMOVE: JC",
        "So not 5H.</think>JC",
        "MOVE: JC\nRejected move: 5H",
        "MOVE: JC (safer than 5H)",
        "MOVE: JC, as it is safest",
        "MOVE: Jack of Clubs",
        "5H is poor. **Move:** `J♣`.\nGood luck!",
        '```json\n{"move": "jc"}\n```',
        "MOVE: 5H is poor.\nFinal move: $\\boxed{JC}$",
        "MOVE:\nJC",
    ],
)
def test_the_move_that_a_model_means_is_read(answer):
    assert read_move(answer, ["AS", "5H", "9S", "JC"], 1) == ["JC"]


@pytest.mark.parametrize("answer", ["MOVE: AS TD", "move: as, 10d", "Move: A♠ and ten of diamonds"])
def test_a_throw_is_read_as_models_write_it(answer):
    assert read_move(answer, ["AS", "5H", "TD"], 2) == ["AS", "TD"]


@pytest.mark.parametrize(
    ("answer", "size", "problem"),
    [
        ("<think>The worst would be\nMOVE: 5H", 1, "only thinking"),
        ("The worst would be:\n5H", 1, "no line that begins"),
        ("MOVE: 5H\nMOVE: JC", 1, "more than one move"),
        ("MOVE: 5H or JC", 1, "only the cards"),
        ("MOVE: 5H\nWait, the jack is safer.", 1, "went on thinking"),
        ("MOVE: 5H, as it is safest", 2, "two different cards"),
        ("MOVE: 2D", 1, "2D is not one of the choices"),
        ("MOVE: <card>", 1, "no card follows"),
    ],
)
def test_a_doubtful_answer_is_no_move(answer, size, problem):
    with pytest.raises(BadAnswer, match=problem):
        read_move(answer, ["AS", "5H", "9S", "JC"], size)


THINKING = ["<think>\n{}\n</think>\n", "{}</think>", "[THINK]{}[/THINK]", "<Thinking>{}</Thinking>"]
BEFORE = [
    *("The worst would be {}.", "Not {}, as that gives away points.", "{}", "Rejected move: {}"),
    *("MOVE: {}\nWait, no.", "MOVE: {}? Hmm.", "If my move is {}, they pair it.", "1. {} is risky"),
    *("Draft:\nMOVE: {}", "Move: {} would be poor.", "Alternative move: {}"),
]
MEANT = [
    *("MOVE: {}", "**MOVE:** {}", "move: `{}`.", "### Final move: {}", "So I play {}.", "{}"),
    *(
        '{{"move": "{}"}}',
        "MOVE: {}, as it is safest",
        "My move is {}!",
        "I will throw {} instead.",
    ),
]
AFTER = ["", "\nRejected move: {}", " (safer than {})", "\nThat beats {}.", "\n\nWorst move: {}"]
SPELLINGS = [
    *(" ".join, ", ".join, " and ".join, lambda cards: " ".join(cards).lower().replace("t", "10")),
    lambda cards: " ".join(card[0] + "♣♦♥♠"["CDHS".index(card[1])] for card in cards),
]


def test_the_move_that_is_read_is_the_one_that_is_meant_or_none():
    rng, read, wrapped = random.Random(1), 0, 20_000
    for _ in range(wrapped):
        size, hand = rng.choice([1, 2]), rng.sample(DECK, 6)
        meant, spell = hand[:size], rng.choice(SPELLINGS)
        others = (spell(rng.sample(hand[size:], size)) for _ in range(9))
        thoughts = "\n".join(form.format(next(others)) for form in rng.sample(BEFORE, 3))
        text = rng.choice([*THINKING, "", ""]).format(thoughts)
        if rng.random() < 0.1:  # it was stopped in its thinking, and the server did not say so
            text = f"<think>{thoughts[: rng.randrange(len(thoughts) + 1)]}"
        else:
            drafts = rng.sample(BEFORE, rng.randrange(3))
            text += "".join(form.format(next(others)) + "\n" for form in drafts)
            text += rng.choice(MEANT).format(spell(meant)) + rng.choice(AFTER).format(next(others))
        try:
            assert set(read_move(text, hand, size)) == set(meant), text
            read += 1
        except BadAnswer:
            pass
    assert read > wrapped / 4


def test_an_answer_that_is_cut_off_is_asked_again_with_what_was_wrong(server):
    server.answer = in_turn(
        completion("MOVE: 5H", "length"), completion("MOVE: 2D"), completion("MOVE: JC")
    )
    card, request = play(bot_on(server, price=Price(2, 10), params={"temperature": 0}))
    first, second, third = (body["messages"] for body in server.asked)
    assert "you 3, your opponent 9" in first[0]["content"]
    assert "cut off" in second[-1]["content"]
    assert "2D is not one of the choices" in third[-1]["content"]
    assert (card, server.asked[0]["temperature"], server.asked[0]["model"]) == ("JC", 0, "mock")
    assert request.numbers == {
        **{"calls": 3, "tokens": 330, "input_tokens": 300, "output_tokens": 30},
        **{"illegal_answers": 2, "random_moves": 0, "cost": pytest.approx(0.0009)},
    }


PARTS = [
    {"type": "thinking", "thinking": [{"type": "text", "text": "I pondered.\nMOVE: 5H"}]},
    {"type": "text", "text": "MOVE: JC"},
]


@pytest.mark.parametrize(
    "replies",
    [
        [completion(PARTS)],
        [completion("MOVE: JC", reasoning=f"I pondered {KEY}.\nMOVE: 5H")],
        [completion("MOVE: JC", reasoning_content="I pondered.")],
        [completion(None, refusal="I pondered, and will not gamble."), completion("MOVE: JC")],
    ],
)
def test_thinking_is_kept_and_is_not_the_answer(server, replies):
    server.answer = in_turn(*replies)
    card, request = play(bot_on(server))
    assert (card, "I pondered" in request.comment) == ("JC", True)
    assert KEY not in request.comment + "".join(f.read_text() for f in Path("calls").iterdir())


def test_the_servers_own_cost_comes_before_the_price(server):
    server.answer = in_turn(completion("MOVE: JC", usage={"cost": 0.25}))
    assert play(bot_on(server, price=Price(2, 10)))[1].numbers["cost"] == 0.25


@pytest.mark.parametrize(
    ("reply", "cause"),
    [(completion("", "length"), "cut off at the limit on tokens"), (completion("Hi"), "no line")],
)
def test_a_model_that_never_answers_legally_pauses_early(server, monkeypatch, reply, cause):
    server.answer, bot = in_turn(reply), bot_on(server)
    assert [play(bot, game)[1].numbers["random_moves"] for game in range(10)] == [1] * 10
    with pytest.raises(Pause, match=f"no legal move in 10 of 10 .*{cause}"):
        play(bot, 10)
    monkeypatch.setenv("ALLOW_RANDOM_MOVES", "yes")
    assert "[A random move was made.]" in play(bot, 10)[1].comment


@pytest.mark.parametrize(
    ("body", "said"),
    [
        ({"error": {"message": f"upstream refused {KEY}"}}, r"upstream refused \[the key\]"),
        (completion("MOVE: 5H", "error"), "ended in an error"),
        (["<html>Gateway</html>"], "Gateway"),
    ],
)
def test_an_error_under_status_200_is_an_outage(server, monkeypatch, body, said):
    server.answer = in_turn((200, body, QUICKLY), completion("MOVE: JC"))
    card, request = play(bot_on(server))
    assert (card, request.numbers["illegal_answers"]) == ("JC", 0)
    monkeypatch.setenv("OUTAGE_SECONDS", "0.05")
    server.answer = in_turn((200, body, QUICKLY))
    with pytest.raises(Pause, match=said):
        play(bot_on(server), 2)


def test_a_prompt_that_is_refused_is_a_bad_answer_unless_every_prompt_is(server):
    def filtered(call, prompt):
        return failure(400, "filtered") if "You hold AS 5H" in prompt else sound(call, prompt)

    server.answer = filtered
    assert play(bot_on(server))[1].numbers["random_moves"] == 1
    server.answer = in_turn(failure(400, "no such parameter"))
    with pytest.raises(Pause, match="refuses every prompt: no such parameter"):
        play(bot_on(server), 2)


def test_a_retry_does_not_send_back_an_overlong_answer(server):
    server.answer = in_turn(completion("words " * 9000), completion("MOVE: JC"))
    play(bot_on(server))
    assert len(str(server.asked[1])) < 2000


def test_blank_lines_for_longer_than_the_clock_are_a_pause(server):
    def keeping_alive():
        for _ in range(100):
            time.sleep(0.02)
            yield "\n"

    server.answer = lambda call, prompt: (200, keeping_alive(), {})
    with pytest.raises(Pause, match="no answer came"):
        play(bot_on(server), move_ms=300)


@pytest.mark.parametrize(
    "reply",
    [
        failure(429, "no credit", QUICKLY, type="insufficient_quota"),
        failure(402, "no credit"),
        failure(401, "no credit"),
    ],
)
def test_a_spent_balance_or_a_bad_key_pauses_at_once(server, reply):
    server.answer = in_turn(reply)
    with pytest.raises(Pause, match="no credit"):
        play(bot_on(server))
    assert len(server.asked) == 1


@pytest.mark.parametrize(
    ("status", "header", "least"),
    [
        (429, lambda: {"retry-after-ms": "700"}, 0.7),
        (429, lambda: {"Retry-After": formatdate(time.time() + 1.7, usegmt=True)}, 0.6),
        (429, lambda: {"Retry-After": "0"}, 0.3),
        (402, lambda: {"Retry-After": "0.7"}, 0.7),
    ],
)
def test_a_limit_is_waited_out_and_the_wait_is_known(server, status, header, least):
    times, causes, journal = [], [], Journal(Path("calls"))

    def limited(call, prompt):
        times.append(time.time())
        journal.catch_up()
        causes.append(journal.waiting_for)
        return sound(call, prompt) if call else failure(status, "daily quota", header())

    server.answer = limited
    assert play(bot_on(server))[1].numbers["calls"] == 1
    journal.catch_up()
    assert times[1] - times[0] >= least
    assert [*causes, journal.waiting_for] == ["", f"daily quota (status {status})", ""]


def test_a_call_that_was_paid_for_is_not_made_again_by_another_process(server):
    server.answer = in_turn(completion("Hi"), failure(401, "no"), completion("MOVE: JC"))
    with pytest.raises(Pause):
        play(bot_on(server))
    assert [play(bot_on(server))[1].numbers["calls"] for _ in range(2)] == [2, 2]
    assert len(server.asked) == 3


def test_a_budget_that_cannot_be_counted_is_a_pause(server):
    bot = bot_on(server, budget=5)
    play(bot)
    with pytest.raises(Pause, match="needs a `price`"):
        play(bot, 2)
