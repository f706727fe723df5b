"""Playing a run: the schedule of its matches, the pool of workers, and a Dask cluster."""

from arena.tournament.ledger import MatchLedger
from arena.tournament.lifecycle import Run, begin, play_run, resume
from arena.tournament.planning import MAX_MATCHES

__all__ = ["MAX_MATCHES", "MatchLedger", "Run", "begin", "play_run", "resume"]
