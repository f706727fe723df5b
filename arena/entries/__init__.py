"""Take bots from folders, archives and repositories, as snapshots."""
