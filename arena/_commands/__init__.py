"""One module a command, each with `main(args) -> int`."""
