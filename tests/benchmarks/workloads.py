"""The work that `speed.py` times in a Python process: `workloads.py NAME SIZE SEED`.

It uses only public names, so that it runs on earlier releases too. It prints the seconds taken.
"""

import json
import os
import subprocess
import sys
import time
from contextlib import contextmanager
from random import Random
from urllib.request import urlopen

ARENA = [sys.executable, "-P", "-m", "arena"]


@contextmanager
def timed():
    began = time.perf_counter()
    yield
    print(time.perf_counter() - began)


def api_run(size, seed):
    from arena import api

    with timed():
        api.run({"bots": ["greedy", "random"], "games": size, "seed": seed}, jobs=2)


def api_duel(size, seed):
    from arena import api

    with timed():
        api.duel("expert", "greedy", jobs=2, margin=0.1, max_games=size, seed=seed)


def api_rate(size, seed):
    from arena import api

    with timed():
        api.rate("greedy", jobs=2, games=size, seed=seed)


def play_games(size, seed):
    from bots.practice import play_games

    with timed():
        play_games(["greedy", "expert"], size, seed=seed)


def _move_by_move(kind, size, seed):
    random = Random(seed).random
    with timed():
        for _ in range(size):
            game = kind(seed=random())
            while moves := game.legal_moves():
                game.apply(moves[int(random() * len(moves))])


def game(size, seed):
    from referee.cribbage import Game

    _move_by_move(Game, size, seed)


def fast_game(size, seed):
    from referee.fast import FastGame

    _move_by_move(FastGame, size, seed)


def playouts(size, seed):
    from referee.fast import FastGame

    game = FastGame(seed=seed)
    view = game.view(game.turn)
    with timed():
        for number in range(size):
            FastGame.from_view(view, number).playout("greedy")


def evaluate(size, seed):
    from bots.champion import evaluate
    from referee.fast import FastGame

    rng, views = Random(seed), []
    while len(views) < size:
        game = FastGame(seed=rng.random())
        while moves := game.legal_moves():
            views.append(game.view(game.turn))
            game.apply(rng.choice(moves))
    with timed():
        evaluate(views[:size])


def views(size, seed):
    from bots.kit import parse_request

    with open("requests.txt") as file:
        requests = [parse_request(line) for line in file.readlines()[1:]]
    assert requests[0].view
    with timed():
        for number in range(size):
            assert requests[number % len(requests)].view


def vector_env(size, seed):
    import numpy as np

    from bots.env import VectorEnv

    games, rng = VectorEnv(1024, "random"), np.random.default_rng(int(seed))
    seen, _ = games.reset(seed=int(seed))
    with timed():
        for _ in range(size):
            mask = seen["action_mask"]
            seen = games.step((mask * (1 + rng.random(mask.shape))).argmax(1))[0]


def turn_env(size, seed):
    from bots.env import env

    game = env()
    with timed():
        for number in range(size):
            game.reset(seed=int(seed) + number)
            for _ in game.agent_iter():
                seen, _, over, cut, _ = game.last()
                game.step(None if over or cut else seen["action_mask"].argmax())


def peer(size, seed):
    import pyspiel

    game, random = pyspiel.load_game("cribbage"), Random(seed).random
    with timed():
        for _ in range(size):
            state = game.new_initial_state()
            while actions := state.legal_actions():
                state.apply_action(actions[int(random() * len(actions))])


@contextmanager
def _serving(*words):
    """Yield a function that gets a page from the server that this command starts."""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen(
        [*ARENA, *words], env=os.environ | {"BROWSER": "true"}, **pipes
    ) as server:
        try:
            address = next(line for line in server.stdout if "http://" in line).split()[-1]
            yield lambda page: urlopen(address + page, timeout=600).read()
        finally:
            server.terminate()
            server.communicate()


def table_pages(size, seed):
    """From the command to the first prompt, and then the table's other pages so many times."""
    with timed(), _serving("play", "--web", "0", "--seed", seed) as get:
        state = {}
        while not state.get("prompt"):
            state = json.loads(get(f"state?seen={state.get('version', '')}"))
        for _ in range(size):
            for page in ("", "position", "drill", "progress"):
                get(page)


def _first_look(page, size):
    with _serving("play", "--drill", "--web", "0", "--out", f"person-{size}") as get:
        get("progress")
        with timed():
            get(page)


def progress(size, seed):
    _first_look("progress-body", size)


def drill(size, seed):
    _first_look("next-drill", size)


def league_pages(size, seed):
    pages = [
        f"{folder}/{sorted(os.listdir(f'league-6/site/{folder}'))[0]}"
        for folder in ("bots", "matches", "games")
    ]
    with _serving("league", "league-6.yaml", "--out", "league-6", "--serve", "0") as get:
        get("")
        with timed():
            for _ in range(size):
                for page in ("", *pages):
                    get(page)


if __name__ == "__main__":
    name, size, seed = sys.argv[1:]
    globals()[name](int(size), seed)
