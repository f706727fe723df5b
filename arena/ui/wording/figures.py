"""Write numbers and intervals for a reader. A figure that is not known is a dash."""

from arena.stats.intervals import Interval

_TOO_WIDE = 0.25  # half an interval of winning chance, past which it says nothing


def percent(share: float | None, places: int = 1) -> str:
    return "-" if share is None else f"{share:.{places}%}"


def decimal(number: float | None, places: int = 2) -> str:
    return "-" if number is None else f"{number:.{places}f}"


def amount(number: float | None) -> str:
    """Write a total that may be a count or a small cost."""
    if number is None:
        return "-"
    return f"{number:,.0f}" if abs(number) >= 1000 else f"{number:.4g}"


def milliseconds(number: float | None) -> str:
    if number is None:
        return "-"
    return f"{number:,.{0 if number >= 100 else 1 if number >= 1 else 3}f}"


def give_or_take(cost: float, interval: Interval | None) -> str:
    """Write a winning chance in points, with half the width of its interval."""
    if not interval:
        return f"{100 * cost:z.1f}"
    half_width = (interval[1] - interval[0]) / 2
    return (
        "too few games" if half_width > _TOO_WIDE else f"{100 * cost:z.1f} ±{100 * half_width:.1f}"
    )


def pegs_text(pegs: float | None, interval: Interval | None) -> str:
    if pegs is None:
        return "-"
    return f"{pegs:z.2f} ±{(interval[1] - interval[0]) / 2:.2f}" if interval else f"{pegs:z.2f}"


def span(interval: tuple[float, float]) -> str:
    return f"{100 * interval[0]:.1f}\N{EN DASH}{percent(interval[1])}"
