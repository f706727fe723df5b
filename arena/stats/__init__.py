"""Turn games into tallies, intervals, ratings and verdicts."""
