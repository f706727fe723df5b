"""The `arena` command. Each subcommand is a module with `add_flags` and `main`."""

from arena.cli.dispatch import main

__all__ = ["main"]
