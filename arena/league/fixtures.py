"""The matches between the versions that are playing, and a run of those that are missing."""

from collections.abc import Iterator, Mapping
from hashlib import blake2b
from itertools import combinations
from math import comb

from arena.errors import BadInput
from arena.league.folder import LeagueFolder
from arena.stats import Tally
from arena.store import RUN_FORMAT, RUN_VERSION, Pairing, Plan, slug
from arena.tournament import MAX_MATCHES, MatchLedger, Run
from referee.formats import encode
from referee.match import round_size


def label(name: str, version: str | None) -> str:
    return f"{name}@{version}"


def pairings(league: LeagueFolder) -> list[Pairing]:
    """A match's cards depend on its bots' versions, so no new version has seen them."""
    playing = sorted(
        (e.name, label(e.name, e.playing)) for e in league.record.entries if e.in_table
    )
    sides, stems = league.record.rules.sides, {name: slug(name) for name, _ in playing}
    if (size := comb(len(playing), sides)) > MAX_MATCHES:
        raise BadInput(
            f"{league.config.path}: these entries make {size:,} matches, and a league takes"
            f" {MAX_MATCHES:,}"
        )
    found = []
    for bots in combinations(playing, sides):
        names, labels = map(list, zip(*bots, strict=True))
        digest = blake2b(encode(labels), digest_size=6).hexdigest()
        found.append(
            Pairing(names, f"{'-vs-'.join(map(stems.__getitem__, names))}-{digest}.jsonl", labels)
        )
    return found


def unplayed(
    league: LeagueFolder, tallies: Mapping[str, Tally], games: int
) -> Iterator[tuple[Pairing, int]]:
    """Each match that has fewer than `games`, and how many it lacks."""
    size = round_size(league.record.rules.players)
    for pairing in pairings(league):
        played = tallies[pairing.log].games if pairing.log in tallies else 0
        if (lacking := -(-games // size) * size - played) > 0:
            yield pairing, lacking


def run_of(league: LeagueFolder, matches: list[Pairing], games: int) -> Run:
    names = {name for match in matches for name in match.bots}
    entries = [entry for entry in league.record.entries if entry.name in names]
    bots = [league.entrant(entry) for entry in entries]
    plan = Plan(
        RUN_FORMAT, RUN_VERSION, league.record.seed, games, league.settings(), bots, matches
    )
    ledgers = [MatchLedger(plan, match, league.logs) for match in matches]
    versions = {entry.name: entry.playing or "" for entry in entries}
    return Run(league.held, plan, ledgers, league.config.path, vetted=versions)
