"""Run bots as processes under trio, with clocks, limits and a sandbox."""
