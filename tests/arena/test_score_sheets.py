"""Games on a real board."""

from pathlib import Path

import pytest

from arena.analysis.score_sheets import add_deal, read_deal, read_sheet
from arena.sitting.drills import Drills
from arena.store.logfile import LogFile
from bots.house import house_bot
from referee.cribbage.rules import Rules
from referee.fast import logged_decisions
from referee.formats.log import read_deals
from support import write_log

DEAL = "{scores: 0-0, crib: theirs, hand: 5 6 9 Q Q K, thrown: 9 K, starter: 7, played: 6 9 Q}"
BLUNDER = "{scores: 40-44, crib: theirs, hand: 5 5 6 9 J K, thrown: 5 5}"


def sheet(*deals, name="game.yaml"):
    Path(name).write_text("deals:\n" + "".join(f"  - {deal}\n" for deal in deals))
    return name


def ranks(cards):
    return sorted(card[0] for card in cards)


@pytest.mark.parametrize("letters", [1, 2])
def test_a_remembered_deal_has_the_decisions_of_the_logged_one(letters):
    log = LogFile(write_log("a.jsonl", {name: house_bot("random") for name in "ab"}, 6))
    unclear = whole = 0
    for record in log.games():
        own = [(v, move) for v, _, move in logged_decisions(log.header.rules, record) if not v.seat]
        for number, deal in enumerate(read_deals(record), 1):
            logged = [(view, move) for view, move in own if view.deal == number]
            cards = {"hand": deal.hands[0], "thrown": deal.thrown[0]}
            cards |= {"starter": deal.starter, "played": deal.plays}
            given = {
                key: " ".join(c[:letters] for c in text.split()) for key, text in cards.items()
            }
            given["scores"] = "{}-{}".format(*logged[0][0].scores)
            given["crib"] = "theirs" if deal.dealer else "mine"
            found = read_deal(Rules(), number, given)
            unclear += bool(found.notes)
            whole += not found.notes
            assert found.notes or len(found.judgements) == len(logged)
            for each, (view, move) in zip(found.judgements, logged, strict=False):
                assert (each.view.scores, each.view.count) == (view.scores, view.count)
                assert (ranks(each.view.hand), ranks(each.move)) == (ranks(view.hand), ranks(move))
                assert letters == 1 or each.view == view
    assert whole > 50
    assert unclear <= (3 if letters == 1 else 0)


def test_a_card_that_either_could_have_played_is_not_guessed_at():
    given = {"scores": "0-0", "crib": "theirs", "hand": "K 5 3 2 8 9", "thrown": "8 9"}
    for played, decisions, notes in (("K Q 5 3", 3, 1), ("K Q 5 go 3", 4, 0)):
        found = read_deal(Rules(), 1, given | {"starter": "7", "played": played})
        assert (len(found.judgements), len(found.notes)) == (decisions, notes)


def test_a_sheet_is_reviewed_in_its_own_cards_and_agrees_with_advise(arena):
    review = arena("review", sheet(DEAL, "", BLUNDER), "--json").json
    worst = review["costliest"][0]
    assert (review["deals"], review["bots"][0]["decisions"], review["warnings"]) == (2, 4, [])
    assert (worst["deal"], worst["move"]) == (3, ["5", "5"])
    assert review["bots"][0]["habits"][0]["worst"] == worst
    throws = arena("advise", *"5569JK", "--pone", "--scores", "40-44", "--json").json["throws"]
    (thrown,) = (each for each in throws if each["cards"] == ["5", "5"])
    assert throws[0]["win_chance"] - thrown["win_chance"] == pytest.approx(worst["cost"], abs=0.001)
    said = " ".join(arena("review", "game.yaml").out.split())
    assert "Deal 3: you threw 5 5; better was" in said
    assert "holding 5 5 6 9 J K" in said


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("thrown: 9 K", "thrown: 8 K", "you threw 8 K, but the hand is"),
        ("played: 6 9 Q", "played: 4 9", "you lead, since the crib is theirs, and 4 is not your"),
        (
            "played: 6 9 Q",
            "played: 6 9 Q Q",
            "Q would take the count to 35",
        ),
        ("played: 6 9 Q", "played: 6 9 7", "after 9 it is your turn, and 7 is not one"),
        (
            "played: 6 9 Q",
            "played: 6 A 5 A Q A A 2",
            "2 is not yours, and the opponent has played 4",
        ),
        ("5 6 9 Q Q K", "9 9 9 9 9 K", "only four cards of the rank 9"),
        ("0-0", "121-0", "must be from 0 to 120"),
        ("0-0", "7", "must be two scores"),
        ("theirs", "yours", "must be `mine` or `theirs`"),
        ("starter: 7", "starter: X", "'X' is not a card"),
        ("starter: 7", "cut: 7", "unknown key `cut`"),
        ("scores: 0-0, ", "", "`scores` is missing"),
    ],
)
def test_an_impossible_deal_is_refused_and_the_others_are_read(old, new, cause):
    found = read_sheet(Path(sheet(DEAL, DEAL.replace(old, new), BLUNDER)))
    (refusal,) = found.refused
    assert list(found.deals) == [1, 3]
    assert "game.yaml, line 3" in refusal
    assert "deal 2 is left out" in refusal.lower()
    assert cause in refusal


def test_a_sheet_with_no_sound_deal_is_an_error(arena):
    assert "deal 1 is left out" in arena("review", sheet("{crib: mine}"), status=2).err
    Path("run.yaml").write_text("bots: [greedy, expert]")
    assert "unknown key `bots` in a score sheet" in arena("review", "run.yaml", status=2).err


def test_a_sheet_may_be_typed_in_other_ways():
    Path("other.yml").write_text(
        "Target: 121\r\nDeals:\r\n- Scores: 0 to 0\r\n  Crib: Theirs\r\n  Hand: [q, Q, 6, 5]\r\n"
        "  Thrown: king, 9\r\n  Starter: 7\r\n  Played: 6, 9, queen\r\n"
    )
    usual, other = (read_sheet(Path(name)).deals[1] for name in (sheet(DEAL), "other.yml"))
    assert [(ranks(j.move), round(j.cost, 3)) for j in other.judgements] == [
        (ranks(j.move), round(j.cost, 3)) for j in usual.judgements
    ]


def test_a_sheets_mistakes_become_drills():
    sheet(BLUNDER)
    drill = Drills(Path("runs"), " ".join).next_drill()
    assert (drill.position.is_own, ranks(drill.view.hand)) == (True, ranks("5569JK"))


def test_a_deal_is_added_below_what_a_sheet_holds():
    path = Path("game.yaml")
    path.write_text(before := f"# Tuesday\ndeals:\n- {DEAL}  # close\n")
    given = {"scores": "9-8", "crib": "mine", "hand": "2C 5H 9D TD JS KH", "thrown": "2C 9D"}
    assert add_deal(path, 121, given) == 2
    assert path.read_text().startswith(before)
    assert list(read_sheet(path).deals) == [1, 2]
    for text, cause in ((f"deals: [{DEAL}]", "must end with"), (f"target: 61\n{before}", "to 61")):
        path.write_text(text)
        with pytest.raises(ValueError, match=cause):
            add_deal(path, 121, given)
        assert path.read_text() == text
