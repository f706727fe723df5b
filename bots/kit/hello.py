"""This module parses the referee's first line."""

from bots.kit.fields import all_fields


class Hello:
    """A `Hello` holds the rules and the clock of a match.

    A field that the line lacks has its default.
    """

    def __init__(self, line: str = "hello") -> None:
        self.line, self.fields = line, all_fields(line)
        self.protocol = int(self.fields.get("protocol") or 1)
        self.players = int(self.fields.get("players") or 2)
        self.target = int(self.fields.get("target") or 121)
        self.points = tuple(map(int, (self.fields.get("points") or "1,2,2").split(",")))
        self.move_ms = int(self.fields.get("move_ms") or 2000)
