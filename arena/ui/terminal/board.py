"""Draw a cribbage board in text. `O` is a side's front peg, and `o` its back peg."""

from collections.abc import Sequence

from referee.cribbage.rules import SKUNK_MARGIN

_STREET = 60
BOARD_COLUMNS = 79


def board_lines(
    labels: Sequence[str], front: Sequence[int], back: Sequence[int], target: int
) -> list[list[str]]:
    """Return a ruler and a line for each side, for each street of 60 holes.

    `|` is the skunk line.
    """
    streets = range(max(-(-(target - 1) // _STREET), 1))
    pegged = {min(max(peg - 1, 0) // _STREET, streets[-1]) for peg in (*front, *back)}
    drawn = []
    for street in streets:
        if len(streets) > 2 and street not in pegged:
            continue
        first = street * _STREET
        last = min((street + 1) * _STREET, target - 1)
        groups = [range(low + 1, min(low + 5, last) + 1) for low in range(first, last, 5)]
        if street == streets[-1]:
            groups.append(range(target, target + 1))
        marks = (f"{g[-1] if g[-1] % 10 == 0 and len(g) == 5 else '':>{len(g)}}" for g in groups)
        lines = [f"      {' '.join(marks)}".rstrip()]
        for label, ahead, behind in zip(labels, front, back, strict=True):
            pegs = {behind: "o", ahead: "O"}
            line = f"{label:3.3} {pegs.get(0, '.') if street == 0 else ' '} "
            for group in groups:
                line += "".join(pegs.get(hole, ".") for hole in group)
                line += "|" if group[-1] == target - SKUNK_MARGIN - 1 else " "
            lines.append(line.rstrip())
        drawn.append(lines)
    return drawn
