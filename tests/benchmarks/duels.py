"""python tests/benchmarks/duels.py: the games that a duel needs, with and without mirroring."""

import json
import random
from statistics import mean

from harness import run, show

from arena.stats.sequential import SequentialTest

TRIALS = 300


def simulate(split, win_rate):
    """Duels whose rounds are split this often: their mean length, and the share `stronger`."""
    rng, games, stronger = random.Random(1), [], []
    shares = (1 - split) / 2 - (win_rate - 0.5), split, (1 - split) / 2 + (win_rate - 0.5)
    for _ in range(TRIALS):
        test = SequentialTest(2)
        while not test.decided:
            for wins in rng.choices(range(3), shares, k=100):
                test.add(wins)
        games.append(2 * sum(test.counts))
        stronger.append(test.verdict == "stronger")
    return f"{mean(games):6,.0f} games, {mean(stronger):.0%} stronger"


if __name__ == "__main__":
    _, folder = run(["expert", "greedy"], 4000)
    lines = (folder / "expert-vs-greedy.jsonl").read_text().splitlines()[1:]
    winners = [game["seats"][game["winner"]] for game in map(json.loads, lines)]
    # Pairing each game with the next round's other seating takes the mirroring away.
    for name, offset in (("mirrored", 1), ("not mirrored", 3)):
        split = mean(a != b for a, b in zip(winners[::2], winners[offset::2], strict=False))
        print(f"{name}: {split:.0%} of rounds are split")
        for win_rate in (0.5, 0.52, 0.55):
            show(f"true win rate {win_rate:.0%}", simulate(split, win_rate))
