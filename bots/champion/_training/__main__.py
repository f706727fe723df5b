"""Self-play, learning and new tables, over and over, until they agree."""

import argparse
import multiprocessing
import os
import time
from pathlib import Path

import numpy as np

from bots.champion._training.exact import exact_tables
from bots.champion._training.habits import habit_tables, no_habits
from bots.champion._training.learning import blend
from bots.champion._training.passes import first_trainers, one_pass, with_nets
from bots.champion.model import FILE

_LEARNERS = 2  # each plays and learns alone for a pass, and then their weights are averaged


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m bots.champion._training", description=__doc__)
    parser.add_argument("--passes", type=int, default=300)
    parser.add_argument("--decks", type=int, default=384, help="for each learner in each pass")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--out", type=Path, default=FILE)
    args = parser.parse_args()

    rng = np.random.default_rng(args.seed)
    counts = no_habits()
    tables = exact_tables()
    tables |= habit_tables(tables["show"], counts)
    pegging, forecast = first_trainers(rng, tables)
    os.environ["OPENBLAS_NUM_THREADS"] = os.environ["OMP_NUM_THREADS"] = "1"
    began = time.monotonic()
    with multiprocessing.get_context("spawn").Pool(_LEARNERS) as pool:
        for number in range(1, args.passes + 1):
            rate = 0.002 * (1.01 - number / args.passes)
            jobs = [
                (tables, pegging, forecast, [args.seed, number, learner], args.decks, rate)
                for learner in range(_LEARNERS)
            ]
            peggers, forecasters, seen = zip(*pool.starmap(one_pass, jobs), strict=True)
            pegging, forecast = blend(list(peggers)), blend(list(forecasters))
            for name in counts:  # early, clumsy play fades out of the counts
                counts[name] = counts[name] * (1 - 3 / (number + 3)) + sum(s[name] for s in seen)
            if number < 4 or number % 10 == 0 or number == args.passes:
                tables |= habit_tables(tables["show"], counts)
                np.savez_compressed(args.out, **with_nets(tables, pegging, forecast))  # type: ignore[arg-type]
                print(
                    f"pass {number}: {time.monotonic() - began:.0f} s,"
                    f" first dealer wins {1 - tables['wins'][0, 0]:.2%}",
                    flush=True,
                )


if __name__ == "__main__":
    main()
