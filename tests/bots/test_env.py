import copy
import importlib
import pickle
import random
import subprocess
import sys
from collections import Counter
from importlib.util import find_spec
from statistics import mean

import numpy as np
import pytest

from bots.encoding import LAYOUT, decode, encode
from bots.house.greedy import Greedy
from bots.kit import parse_request
from bots.practice import play_games
from referee.cribbage.game import Game
from referee.cribbage.rules import Rules
from referee.fast import COMPILED
from support import at_table, need, staged, uncompiled


@pytest.fixture
def rl():
    need(find_spec("pettingzoo"), "the extra `rl`")
    return importlib.import_module("bots.env")


def any_legal(seen, rng):
    return (seen["action_mask"] * (1 + rng.random(seen["action_mask"].shape))).argmax(-1)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("players", [2, 3, 4])
def test_pettingzoos_own_tests_pass(rl, players):
    from pettingzoo.test import api_test, seed_test

    api_test(rl.env(players), num_cycles=200)
    seed_test(lambda: rl.env(players), num_cycles=100)
    table, rng, totals = (
        rl.env(players, reward="points", target=31),
        np.random.default_rng(1),
        Counter(),
    )
    table.reset(seed=1)
    for agent in table.agent_iter():
        seen, reward, ended, _, info = table.last()
        totals[agent] += reward
        table.step(None if ended else any_legal(seen, rng))
    scores = info["scores"][: Rules(players).sides]
    assert totals["player_0"] == scores[0] - mean(scores[1:])


@pytest.mark.parametrize("players", [2, 3, 4])
def test_an_observation_depends_on_no_unseen_card_and_is_that_of_the_request(players):
    table, rng = at_table(Game(Rules(players, 41), seed=2)), random.Random(1)
    while table.game.winner is None:
        view = table.game.view(table.game.turn)
        seen = encode(view)
        other_cards = Game.from_view(view, seed=1).view(view.seat)
        for twin in map(encode, (other_cards, parse_request(table.request(), 41))):
            assert all(np.array_equal(seen[key], twin[key]) for key in seen)
        moves = [decode(view, action) for action in np.flatnonzero(seen["action_mask"])]
        assert moves == view.legal_moves()
        table.move(rng.choice(moves))


def test_the_layout_is_as_documented():
    seen = encode(staged(["5C 5D KC 2C", "TD 9D 8D 7D"], "5S", "KC TD", scores=[100, 0]).view(0))
    part = {name: seen["observation"][place] for name, place in LAYOUT.items()}
    assert np.flatnonzero(part["hand"]).tolist() == [1, 13, 21, 30, 38, 48]
    assert np.flatnonzero(part["pile"]).tolist() == [9, 25]
    assert np.flatnonzero(part["played"]).tolist() == [12, 22]
    assert [*part["count"], *part["show"], *part["needs"]] == pytest.approx(
        [20 / 31, 1.4, 21 / 121, 1, 0, 0]
    )
    assert np.flatnonzero(seen["action_mask"]).tolist() == [15, 16, 17]


def by_every_number(seen):
    """An opponent whose choice depends on all that it is shown."""
    sums = (np.rint(seen["observation"] * 121) @ np.arange(311)).astype(int)
    return (seen["action_mask"] * (1 + (sums[:, None] + 5 * np.arange(21)) % 23)).argmax(1)


class Listener(Greedy):
    def __init__(self):
        self.heard = []

    def result(self, result):
        self.heard.append(result.line)


def steps_against(opponent, players, episode):
    from bots.env import VectorEnv

    options = {"scores": [95] * players, "dealer": None if episode == "game" else 1}
    games = VectorEnv(5, opponent, players=players, episode=episode, reward="points")
    rng, found = np.random.default_rng(1), []
    seen, _ = games.reset(seed=3, options=options)
    for step in range(60):
        if step == 30 and opponent == "random":
            games = pickle.loads(pickle.dumps(games))
        seen, reward, ended, _, info = games.step(any_legal(seen, rng))
        assert seen in games.observation_space
        found.append([part.tolist() for part in (*seen.values(), reward, ended, info["scores"])])
    assert sum(sum(step[3]) for step in found) > 10
    return found, getattr(opponent, "heard", None)


def steps_of_every_kind(players):
    return [
        steps_against(opponent, players, episode)
        for episode in ("game", "deal")
        for opponent in ("random", Listener(), [by_every_number, "expert"])
    ]


@pytest.mark.parametrize("players", [2, 3, 4])
def test_the_vector_environment_is_the_same_on_both_engines(rl, players):
    need(COMPILED, "the compiled engine")
    compiled = steps_of_every_kind(players)
    assert uncompiled(steps_of_every_kind, players) == compiled
    assert compiled[1][1]


def test_episodes_are_recorded_and_an_illegal_action_changes_nothing(rl):
    from gymnasium.wrappers.vector import RecordEpisodeStatistics

    games, rng = RecordEpisodeStatistics(rl.VectorEnv(16, target=31)), np.random.default_rng(1)
    assert games.metadata["autoreset_mode"].name == "NEXT_STEP"
    seen, _ = games.reset(seed=1)
    for action in (15, 21, -1):
        with pytest.raises(ValueError, match=rf"in game 3, action {action} is illegal.*\[0, 1,"):
            games.step([0, 0, 0, action, *[0] * 12])
    for _ in range(60):
        seen, _, ended, _, info = games.step(any_legal(seen, rng))
        if ended.any():
            won = info["scores"][ended, 0] == 31
            assert info["episode"]["r"][ended].tolist() == (2 * won - 1).tolist()
    assert games.episode_count > 30


def test_the_example_trains_and_its_policy_plays(rl):
    from bots.examples.policy import Policy, train

    weights = train(0.01)
    assert weights.any()
    assert (
        sum(game.winner == 0 for game in play_games([Policy(weights), "random"], 20, seed=1)) > 15
    )


def test_without_the_extra_the_import_says_what_to_install():
    code = "import sys; sys.modules['gymnasium'] = None; import bots.env"
    said = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stderr
    assert 'pip install ".[rl]"' in said


def after(games, seen, steps):
    for _ in range(steps):
        seen = games.step(seen["action_mask"].argmax(1))[0]
    return seen


def same_games(first, second):
    return (first["observation"] == second["observation"]).all(1).tolist()


def test_a_reset_takes_a_mask_or_a_seed_for_each_game_and_no_unknown_option(rl):
    games = rl.VectorEnv(3)
    before = after(games, games.reset(seed=1)[0], 5)
    seen, info = games.reset(options={"reset_mask": [True, False, False]})
    assert (same_games(before, seen), info["scores"][0].tolist()) == ([False, True, True], [0, 0])
    first, second = (games.reset(seed=seeds)[0] for seeds in ([1, 2, 3], [1, 9, 3]))
    assert same_games(first, second) == [True, False, True]
    with pytest.raises(ValueError, match="'score' is no option"):
        games.reset(options={"score": [1, 2]})


def test_a_copied_environment_plays_the_same_games(rl):
    games = rl.VectorEnv(4, ["greedy", "random"], target=31)
    seen = after(games, games.reset(seed=1)[0], 14)
    twins = copy.deepcopy(games), pickle.loads(pickle.dumps(games))
    ends = [after(each, seen, 30)["observation"].tolist() for each in (games, *twins)]
    assert ends[0] == ends[1] == ends[2]


def test_an_opponent_may_answer_with_numpys_strings(rl):
    class FromArrays(Greedy):
        def batch(self, requests):
            return [np.array(move).reshape(-1) for move in super().batch(requests)]

    pair = rl.VectorEnv(2, FromArrays()), rl.VectorEnv(2, "greedy")
    assert all(same_games(*(after(games, games.reset(seed=1)[0], 9) for games in pair)))


def test_an_opponent_is_drawn_for_each_episode_and_a_function_must_play_legally(rl):
    bots = Listener(), Listener()
    games = rl.VectorEnv(2, bots, target=31)
    after(games, games.reset(seed=1)[0], 200)
    first, second = ({line.split()[1] for line in bot.heard} for bot in bots)
    assert (min(len(first), len(second)) > 8, first & second) == (True, set())
    with pytest.raises(ValueError, match="for the opponent in game 0, action 20 is illegal"):
        rl.VectorEnv(1, lambda seen: [20], dealer=0).reset()


def test_gymnasiums_own_check_passes_and_every_environment_renders(rl):
    import gymnasium
    from gymnasium.utils.env_checker import check_env

    single = gymnasium.make("Cribbage-v0", opponent="random", render_mode="ansi")
    check_env(single.unwrapped)
    single.reset(seed=1)
    assert single.get_wrapper_attr("action_masks")().tolist() == [True] * 15 + [False] * 6
    table = rl.env(render_mode="ansi")
    table.reset(seed=1)
    assert all(" holds " in each.render() for each in (single, table))
    _, reward, ended, _, info = single.step(20)
    assert (reward, ended, info["illegal"]) == (-1, True, True)
    assert gymnasium.make_vec("Cribbage-v0", 3).reset()[0]["action_mask"].shape == (3, 21)


def test_wild_actions_of_a_learner_or_an_opponent_are_refused(seed=1):
    need(find_spec("pettingzoo"), "the extra `rl`")
    rl, rng, refused = importlib.import_module("bots.env"), np.random.default_rng(seed), 0

    def sometimes_wild(seen):
        actions = any_legal(seen, rng)
        if rng.random() < 0.1:
            actions[0] = rng.choice([-1, 21, 255, 2**31, -(2**62)])
        return actions

    games = rl.VectorEnv(3, sometimes_wild, players=int(rng.integers(2, 5)), target=31)
    for episode in range(40):
        try:
            seen, _ = games.reset(seed=episode)
            for _ in range(50):
                seen = games.step(sometimes_wild(seen))[0]
                assert seen in games.observation_space
        except ValueError:
            refused += 1
    assert refused > 30


def test_the_vector_environment_takes_gymnasiums_wrappers_step_limit_and_seed(rl):
    import gymnasium
    from gymnasium.wrappers.vector import DictInfoToList

    games = DictInfoToList(gymnasium.make_vec("Cribbage-v0", 3, max_episode_steps=4))
    seen, infos = games.reset(seed=5)
    assert [list(info) for info in infos] == [["scores"]] * 3
    assert games.np_random.random() == np.random.default_rng(5).random()
    truncations = []
    for _ in range(10):
        seen, rewards, _, truncated, infos = games.step(seen["action_mask"].argmax(1))
        truncations.append(bool(truncated.all()))
    assert truncations == [False, False, False, True, False] * 2
    assert max(max(info["scores"]) for info in infos) <= 2
    assert not rewards.any()
