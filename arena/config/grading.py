"""Read a contest's `grade`, which turns a win rate against the yardstick into a mark."""

import re
from itertools import pairwise

from msgspec import Struct

from arena.config.yamlfile import Node, read_field
from referee.formats.text import excerpt, printable

_NUMBER = r"\d{1,6}(?:[.,]\d{1,2})?"


class Grading(Struct, frozen=True):
    name: str = "Cribbage"  # of the column in the gradebook
    scale: list[tuple[float, float]] = []  # win rates in per cent, rising, each with its mark

    def mark(self, win_rate: float) -> float:
        """Read a mark off the scale, which is level beyond its ends."""
        points = self.scale or [(0, 0), (100, 100)]
        rate = max(100 * win_rate, points[0][0])
        for (low, lower_mark), (high, higher_mark) in pairwise(points):
            if rate <= high:
                share = (rate - low) / (high - low)
                return round(lower_mark + share * (higher_mark - lower_mark), 2)
        return points[-1][1]


def _win_rate(text: str) -> float:
    found = re.fullmatch(rf"({_NUMBER})\s*%", text.strip())
    if not found or (rate := float(found[1].replace(",", "."))) > 100:
        raise ValueError(f"takes win rates from 0% to 100%, such as 45%, not `{excerpt(text, 40)}`")
    return rate


def _mark(text: str) -> float:
    if not re.fullmatch(_NUMBER, text.strip()):
        raise ValueError(f"takes marks such as 60 or 7.5, not `{excerpt(text, 40)}`")
    return float(text.replace(",", "."))


def _name(text: str) -> str:
    if not (name := printable(" ".join(text.split()))):
        raise ValueError("must be the name of the gradebook's column")
    return name


def _scale(node: Node) -> list[tuple[float, float]]:
    marks: dict[float, float] = {}
    for key, value in node.pairs("`scale`").values():
        if (rate := key.read("scale", _win_rate)) in marks:
            raise key.error(f"`scale` has {rate:g}% twice")
        marks[rate] = value.read("scale", _mark)
    if not marks:
        raise node.error("`scale` needs win rates and their marks, such as {30%: 60, 45%: 100}")
    return sorted(marks.items())


def read_grading(node: Node) -> Grading:
    fields = node.fields("`grade`", ("name", "scale"))
    name = read_field(fields, "name", _name, Grading().name)
    return Grading(name, _scale(fields["scale"]) if "scale" in fields else [])
