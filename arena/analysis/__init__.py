"""Judge decisions, and review, rate, compare and export games."""
