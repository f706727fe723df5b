"""How true the judge's figures are: `judge.py [odds] [endgames] [weak]`."""

import os
import re
import statistics
from itertools import islice
from pathlib import Path

from harness import HERE, SCRATCH, arena, choose_parts, run, show

from arena.analysis.advice import Adviser
from arena.analysis.champion import evaluate
from arena.analysis.explaining import ReasonStyle
from arena.analysis.judge import glance, rolled_out
from arena.analysis.reasons import explained
from arena.parallel import map_on_cores
from arena.store.logfile import open_log
from referee.fast import logged_decisions
from referee.formats.log import read_deals

OPPONENTS = "greedy", "expert", "champion"
NAMES = {"ace": "A", "10": "T", "jack": "J", "queen": "Q", "king": "K", "ten-card": "TJQK"}
RANKS = "A23456789TJQK"
BANDS = 0, 0.15, 0.3, 0.45, 0.6, 0.75, 0.9, 1.01


def cards_against(opponent, games):
    """Each card that `expert` plays, with what the opponent then holds and whether it wins."""
    player = {"name": "player", "run": "{python} -m bots expert"}
    log = open_log(run([player, opponent], games, seed="judge")[1])
    for record in log.games():
        deals = read_deals(record)
        for view, _, move in logged_decisions(log.header.rules, record):
            if view.starter and record.seats[view.seat] == "player":
                deal, other = deals[view.deal - 1], 1 - view.seat
                gone = {*deal.thrown[other].split(), *(card for _, card in view.played)}
                held = {card[0] for card in deal.hands[other].split() if card not in gone}
                yield view, move, held, record.winner == view.seat, opponent == "champion"


def stated_odds(card):
    """The odds in the reason against each worse card, and whether they came true."""
    view, _, held, _, against_champion = card
    found = {}
    for move in view.legal_moves():
        judgement = rolled_out(glance(view, move, against_champion))
        why = explained(judgement, ReasonStyle()).why if judgement.is_mistake else ""
        if said := re.search(r"opponent holds (.*?), which is (.*?)(?: against champion)?\.", why):
            ranks = "".join(NAMES.get(w, w) for w in re.findall(r"(?:an?|no) ([\w-]+)", said[1]))
            if "nothing as low" in said[1]:
                ranks = RANKS[: RANKS.index(ranks) + 1]
            odds = {"nearly always": 0.975, "now and then": 0.02}.get(said[2])
            if fraction := re.fullmatch(r"about (\d) times? in (\d+)", said[2]):
                odds = int(fraction[1]) / int(fraction[2])
            found[said[1]] = odds, bool(held & set(ranks)) != said[1].startswith("no")
    return list(found.values())


def odds():
    for opponent in OPPONENTS:
        cards = cards_against(opponent, int(os.environ.get("ARENA_GAMES", 200)))
        stated = [each for some in map_on_cores(judge.stated_odds, cards) for each in some]
        show(f"against {opponent}", f"{len(stated):,} stated odds")
        for low, high in zip(BANDS, BANDS[1:], strict=False):  # noqa: RUF007
            if band := [each for each in stated if low <= each[0] < high]:
                said, true = map(statistics.fmean, zip(*band, strict=True))
                show(f"  {len(band):,} from {low:.0%}", f"said {said:.0%}, true {true:.0%}")


def both_chances(card):
    view, move, _, has_won, _ = card
    adviser, (quick,) = Adviser(view), evaluate([view])
    advised = {each: adviser.chance_after(each) for each in quick}
    widest = max(abs(advised[each] - quick[each]) for each in quick)
    return (advised[move] - has_won) ** 2, (quick[move] - has_won) ** 2, widest, view


def endgames():
    """Cards from the last 25 holes of games that are not all but decided."""
    found = []
    for opponent in OPPONENTS:
        late = (each for each in cards_against(opponent, 800) if max(each[0].scores) >= 96)
        close = (each for each in late if 0.03 < evaluate([each[0]])[0][each[1]] < 0.97)
        found += map_on_cores(judge.both_chances, islice(close, 1000))
    advised, quick, widest, views = zip(*found, strict=True)
    gaps = [a - q for a, q in zip(advised, quick, strict=True)]
    error = 2 * statistics.stdev(gaps) / len(gaps) ** 0.5
    show(f"Brier score of advise, in {len(found):,} cards", f"{statistics.fmean(advised):.5f}")
    show("Brier score of evaluate", f"{statistics.fmean(quick):.5f}; the gap is ±{error:.5f}")
    apart = [view for view, gap in zip(views, widest, strict=True) if gap > 0.2]
    show("with a card over 20 points apart", f"{len(apart) / len(found):.1%}")
    for view in apart:
        print("   ", view.scores, view.seat, view.hand, view.played)


def weak():
    bots = [f"{{python}} {HERE}/flawed.py {share}" for share in (100, 40, 80, 60)]
    for seed in range(5):
        out = Path(SCRATCH.name, f"weak-{seed}")
        found = arena("rate", *bots, "--games", 20, "--seed", seed, "--out", out, "--json").figures
        rows = (f"{row['bot']} {row['pegs_a_deal']:.1f}" for row in found["ratings"])
        show(f"seed {seed}: the order, with pegs a deal", ", ".join(rows))


if __name__ == "__main__":
    import judge  # by which name the workers know its functions

    os.environ["PYTHONPATH"] = str(HERE)
    os.environ["XDG_CACHE_HOME"] = SCRATCH.name
    parts = {"odds": odds, "endgames": endgames, "weak": weak}
    choose_parts(parts, list(parts))
