"""Playing a run: the schedule of its matches, the pool of workers, and a Dask cluster."""

from arena.tournament.lifecycle import Run, begin, play_run, resume

__all__ = ["Run", "begin", "play_run", "resume"]
