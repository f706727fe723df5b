"""The league's format: every two versions in the table meet, on cards of their own."""

from collections.abc import Callable, Collection, Mapping, Sequence
from hashlib import blake2b
from itertools import combinations
from math import comb

from arena.config import MAX_MATCHES
from arena.errors import BadInput
from arena.league.record import LeagueRecord
from arena.stats import Tally
from arena.store import MatchRecord, slug
from arena.tournament import Pairing
from referee.formats import encode
from referee.match import BotSpec, MatchSettings, whole_rounds

ROUGH_GAMES = 20  # against each rival, before any match is filled
_AT_ONCE = 1000  # matches that are asked for, since each takes memory until the runner ends


def label(name: str, version: str | None) -> str:
    return f"{name}@{version}"


def final_folder(record: LeagueRecord) -> str:
    """The folder, among the logs, of the final that was begun last."""
    return f"final-{record.finals}"


def matches_of(record: LeagueRecord, final: bool = False) -> list[MatchRecord]:
    """The matches of the open table, or of the final.

    Their cards depend on the versions, so no new one has seen them. Each final has its own too.
    """
    playing = sorted((e.name, label(e.name, e.playing)) for e in record.entrants if e.in_table)
    sides, stems = record.rules.sides, {name: slug(name) for name, _ in playing}
    if (size := comb(len(playing), sides)) > MAX_MATCHES:
        raise BadInput(
            f"the league's entries make {size:,} matches, and a league takes {MAX_MATCHES:,}"
        )
    found, stage = [], [final_folder(record)] * final
    for bots in combinations(playing, sides):
        names, labels = map(list, zip(*bots, strict=True))
        digest = blake2b(encode(labels + stage), digest_size=6).hexdigest()
        log = "/".join([*stage, f"{'-vs-'.join(map(stems.__getitem__, names))}-{digest}.jsonl"])
        again = [f"replay {record.replays[log]}"] if log in record.replays else []
        found.append(MatchRecord(names, log, labels + stage + again))
    return found


def games_wanted(record: LeagueRecord, final: bool) -> int:
    """The games that each match of the open table, or of the final, is to have."""
    return whole_rounds(
        record.terms.final_games if final else record.terms.games, record.rules.players
    )


class LeagueFormat:
    def __init__(
        self,
        record: LeagueRecord,
        ready: Callable[[], Mapping[str, BotSpec]],
        settings: MatchSettings,
        logged: Mapping[str, int],
        halted: Collection[str] = (),
        rough_first: bool = False,
    ) -> None:
        """`ready` gives, by name, the bots that may play just now. `logged` has each log's games,
        so that finished matches need not be read. With `rough_first`, every match gets a few games
        before any is filled."""
        self._record, self._ready, self._settings = record, ready, settings
        self._logged, self._halted, self._final = logged, halted, record.in_final
        self._full = games_wanted(record, self._final)
        self._rough = min(ROUGH_GAMES, self._full) if rough_first and not self._final else 0

    def next_matches(self, results: Mapping[str, Tally]) -> Sequence[Pairing]:
        bots, wanted = self._ready(), []
        for match in matches_of(self._record, self._final):
            tally = results.get(match.log)
            played = tally.games if tally else self._logged.get(match.log, 0)
            can_play = match.log not in self._halted and all(name in bots for name in match.bots)
            if can_play and played < self._full:
                games = self._rough if played < self._rough else self._full
                seated = [bots[name] for name in match.bots]
                wanted.append(Pairing(seated, self._settings, games, match.log, match.cards))
        return sorted(wanted, key=lambda pairing: pairing.games)[:_AT_ONCE]
