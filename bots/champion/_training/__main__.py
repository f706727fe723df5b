"""Learn everything that the champion knows, by self-play."""

import argparse
import multiprocessing
import os
from multiprocessing.pool import Pool
from pathlib import Path
from typing import Any

import numpy as np

from bots.champion._training.exact import exact_tables
from bots.champion._training.habits import habit_tables, no_habits
from bots.champion._training.imitation import fit_habits
from bots.champion._training.learning import blend, named_layers
from bots.champion._training.multiplayer import train_multiplayer
from bots.champion._training.passes import first_trainers, one_pass
from bots.champion.model import FILE, HABITS, Array, Model
from bots.champion.multiplayer.model import model_file

_LEARNERS = 2  # each plays and learns alone for a pass, and then their weights are averaged
_DECKS = 384  # for each learner in each pass
_PASSES = {3: (1600, 1200), 4: (1100, 600)}  # by table size: by itself, and in company


def _two_players(pool: Pool, seed: int, passes: int) -> dict[str, Array]:
    """Repeat self-play, learning and rebuilding the tables, until they agree."""
    counts = no_habits()
    tables = exact_tables()
    tables |= pool.apply(habit_tables, (tables["show"], counts))  # the pool's numpy has one thread
    pegging, forecast = first_trainers(np.random.default_rng(seed))
    for number in range(1, passes + 1):
        rate = 0.002 * (1.01 - number / passes)
        jobs = [
            (tables, pegging, forecast, [seed, number, learner], _DECKS, rate)
            for learner in range(_LEARNERS)
        ]
        peggers, forecasters, seen = zip(*pool.starmap(one_pass, jobs), strict=True)
        pegging = blend(list(peggers))
        forecast = blend(list(forecasters))
        for name in counts:  # early, clumsy play fades out of the counts
            counts[name] = counts[name] * (1 - 3 / (number + 3)) + sum(s[name] for s in seen)
        if number < 4 or number % 10 == 0 or number == passes:
            tables |= pool.apply(habit_tables, (tables["show"], counts))
            print(f"pass {number}: first dealer wins {1 - tables['wins'][0, 0]:.2%}", flush=True)
    return tables | named_layers(pegging=pegging, forecast=forecast)


def _scaled(usual: int, length: float) -> int:
    return max(round(usual * length), 1)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m bots.champion._training", description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--length", type=float, default=1, help="as a share of the usual")
    parser.add_argument("--out", type=Path, default=FILE.parent, metavar="FOLDER")
    args = parser.parse_args()

    def save(file: Path, tables: dict[str, Any]) -> None:
        place = args.out / file.relative_to(FILE.parent)
        place.parent.mkdir(parents=True, exist_ok=True)
        np.savez_compressed(place, **tables)
        print(f"wrote {place}", flush=True)

    os.environ["OPENBLAS_NUM_THREADS"] = os.environ["OMP_NUM_THREADS"] = "1"
    with multiprocessing.get_context("spawn").Pool(_LEARNERS) as pool:
        tables = _two_players(pool, args.seed, _scaled(300, args.length))
        save(FILE, tables)
        model = Model(tables)
        rng = np.random.default_rng(args.seed)
        habits = pool.apply(fit_habits, (model, rng, _scaled(50, args.length)))
        save(HABITS, habits)
        multiplayer = {}
        for players, usual in _PASSES.items():
            alone, in_company, games = (_scaled(each, args.length) for each in (*usual, 20_000))
            job = model, players, args.seed, (alone, in_company), games
            multiplayer[players] = pool.apply_async(train_multiplayer, job)
        for players, learning in multiplayer.items():
            save(model_file(players), learning.get())


if __name__ == "__main__":
    main()
