"""Blocks played on real processes, good and bad."""

import json
from pathlib import Path

import psutil
import pytest
import trio

from arena.config.inplace import from_argument
from referee.cribbage.rules import Rules
from referee.formats.log import encode
from referee.match.rounds import MatchSpec
from referee.match.settings import MatchSettings, ResourceLimits
from referee.processes.lineup import Lineup
from support import IS_POSIX, essence, family, script_bot

pytestmark = pytest.mark.usefixtures("no_strays")


def open_descriptors():
    """On Windows a pipe is closed by its thread, a moment later."""
    return psutil.Process().num_fds() if IS_POSIX else None


async def play(bot, rounds=2, players=2, wire=None, **settings):
    settings = MatchSettings(Rules(players), **settings)
    bots = [bot, script_bot(name="good"), script_bot(name="third")][: settings.rules.sides]
    bot_seats = {(each.name, seat): each for each in bots for seat in range(players)}
    descriptors = open_descriptors()
    async with trio.open_nursery() as nursery:
        lineup = Lineup(nursery, bot_seats, settings, wire and {(bot.name, 0): wire})
        spec = MatchSpec(settings.rules, [each.name for each in bots], b"k")
        try:
            await lineup.start()
            records = await lineup.play(spec, spec.games_of(range(1, rounds + 1)))
            await lineup.quit()
        finally:
            lineup.close()
    assert open_descriptors() == descriptors
    return [json.loads(encode(record)) for record in records]


@pytest.mark.parametrize(
    ("habit", "kind", "detail"),
    [
        ("plays-thrown", "illegal", "thrown to the crib"),
        ("throws-too-few", "illegal", "takes 2"),
        ("nonsense", "malformed", "expected a `discard`"),
        ("omits-game", "malformed", "repeat `game=`"),
        ("floods", "malformed", "expected"),
        ("endless-line", "malformed", "4,096 bytes"),
        ("not-utf8", "malformed", "UTF-8"),
        ("twice", "malformed", "too many"),
        ("twice single", "malformed", "too many"),
        ("hangs", "timeout", "no reply"),
        ("late", "timeout", "no reply"),
        ("never-reads", "timeout", "no reply"),
        ("closes-stdin", "timeout", "no reply"),
        ("floods-blanks", "timeout", "no reply"),
        ("endless-comments", "timeout", "no reply"),
        ("endless-stderr", "timeout", "no reply"),
        ("hangs ignores-sigterm", "timeout", "no reply"),
        ("crashes", "crash", "status 1"),
        ("crashes leaves-children", "crash", "status 1"),
        ("closes-stdout", "crash", "closed its standard output"),
    ],
)
async def test_a_bad_bot_forfeits_its_own_games(habit, kind, detail):
    clock = 0.4 if kind == "timeout" else 5
    games = await play(script_bot(habit, "bad"), rounds=1, move_time=clock, max_faults=1)
    (game,) = games
    fault = game["fault"]
    assert (game["seats"][fault["seat"]], game["seats"][game["winner"]]) == ("bad", "good")
    assert fault["kind"] == kind
    assert detail in fault["detail"]
    assert fault["request"].startswith(("discard ", "play "))
    assert len(fault.pop("comment", "")) <= 20_000
    assert len(json.dumps(fault)) < 4000


@pytest.mark.parametrize(
    "habit", ["floods-stderr", "leaves-children", "ignores-sigterm", "dies-in-batch", "single"]
)
async def test_a_bot_that_answers_every_lone_request_loses_nothing(habit):
    games, plain = await play(script_bot(habit, "it"), 4), await play(script_bot(name="it"), 4)
    assert list(map(essence, games)) == list(map(essence, plain))
    assert any("restarts" in game for game in games) == (habit == "dies-in-batch")


async def test_a_bot_that_hangs_on_batches_is_given_smaller_ones():
    games = await play(script_bot("hangs-in-batch"), 6, move_time=0.4, tables=2)
    assert not any("fault" in game for game in games)
    assert 2 <= sum(sum(game.get("restarts", ())) for game in games) <= 8


@pytest.mark.posix
async def test_pages_that_a_bot_shares_with_its_helpers_count_once():
    games = await play(script_bot("shares-a-table dawdles", limits=ResourceLimits(128 << 20)), 2)
    assert not any("restarts" in game for game in games)


async def test_a_bot_over_its_memory_is_stopped():
    (game,) = await play(
        script_bot("hoards", limits=ResourceLimits(64 << 20)), 1, move_time=20, max_faults=1
    )
    assert "more than its 64 MB" in game["fault"]["detail"]


@pytest.mark.parametrize("players", [2, 3, 4])
async def test_faults_fall_on_the_same_games_for_any_tables(players):
    bot = script_bot("crashes-sometimes errs-sometimes", "it")
    runs = [await play(bot, 3 if players == 3 else 9, players, tables=n) for n in (1, 256)]
    one, many = ([(g["deals"], g["scores"], g["winner"]) for g in games] for games in runs)
    assert one == many
    assert 0 < sum("fault" in game for game in runs[0]) < len(one)


async def test_a_bot_that_cannot_be_restarted_is_out():
    games = await play(script_bot("crashes-sometimes starts-once single"), 40, max_faults=3)
    assert len(games) < 80
    assert games[-1]["fault"]["detail"].startswith("it could not be restarted")
    assert "no second start" in games[-1]["fault"]["stderr"]


async def test_batches_count_down_keep_within_the_tables_and_results_follow_each_deal():
    games = await play(script_bot("results"), 12, wire="wire.txt", tables=5)
    sent = [
        line.split()[1:] for line in Path("wire.txt").read_text().splitlines() if line[0] == ">"
    ]
    assert (sent[0][0], sent[-1]) == ("hello", ["quit"])
    going, batch, sizes, results = set(), [], set(), 0
    for verb, *words in sent[1:-1]:
        fields = dict(word.split("=") for word in words)
        assert fields["seat"] == "0"
        going.add(fields["game"])
        assert len(going) <= 5
        if verb == "result":
            results += 1
            going -= {fields["game"]} if "winner" in fields else set()
            continue
        batch.append((fields["game"], int(fields["more"])))
        if fields["more"] == "0":
            assert list(dict(batch).values()) == list(range(len(batch)))[::-1]
            sizes.add(len(batch))
            batch = []
    assert (max(sizes), going) == (5, set())
    assert results == sum(len(game["deals"]) for game in games if game["seats"][0] == "results")


async def test_only_house_bots_go_on_to_the_next_match_and_only_under_the_same_settings():
    bots = {("greedy", 0): from_argument("greedy"), ("plain", 1): script_bot()}
    async with trio.open_nursery() as nursery:
        first, same = (Lineup(nursery, bots, MatchSettings()) for _ in range(2))
        other = Lineup(nursery, bots, MatchSettings(Rules(2, 61)))
        await first.start()
        before = len(family())
        for lineup in (other, same):
            lineup.take_house_bots(first)
        first.close()
        other.close()
        (kept,) = family()
        assert (before, kept.cmdline()[-1]) == (2, "greedy")
        await same.start()
        assert kept in family()
        same.close()
