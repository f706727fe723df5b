"""The `arena` command. Each subcommand is a module with `add_flags(parser)` and `main(args)`."""

from arena.cli.dispatch import main

__all__ = ["main"]
