"""Write counts and lists in sentences, and make text from outside safe to show."""

import re
from collections.abc import Sequence

_NOT_ON_WINDOWS = re.compile(
    r'(?i)[\x00-\x1f<>:"\\|?*]|[. ]$|^(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[1-9¹²³]) *(\.|$)'
)
_JOINERS = "\u200c\u200d"  # which are part of how some names are spelt


def printable(text: str) -> str:
    """Escape whatever could move a terminal's cursor, hide text or fail to encode."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() or c in _JOINERS else ascii(c)[1:-1] for c in text)


def printable_lines(text: str) -> str:
    """Do as `printable` does, but keep the lines and their indents."""
    return "\n".join(map(printable, text.expandtabs(4).rstrip().split("\n")))


def excerpt(text: str, limit: int = 200) -> str:
    return printable(text[:limit]) + ("..." if len(text) > limit else "")


def name_list(names: Sequence[str], most: int | None = None) -> str:
    """List at most so many names, and count the rest. A name may hold a comma."""
    shown = names[:most]
    rest = f" and {len(names) - len(shown):,} more" if len(names) > len(shown) else ""
    return ("; " if any("," in name for name in shown) else ", ").join(shown) + rest


def megabytes(size: int) -> str:
    return f"{round(size / 2**20, 1):,g} MB"


def shortened(text: str, limit: int) -> str:
    """Cut the middle out of a text that is too long, since its end often holds the conclusion."""
    if len(text) <= limit:
        return text
    mark = f" [... cut to {limit:,} characters ...] "
    kept = max(limit - len(mark), 4)
    return text[: kept // 4] + mark + text[-(kept - kept // 4) :]


def plural(count: int, noun: str) -> str:
    """Write a count with its noun: "1 game", "2,000 matches"."""
    if count == 1:
        return f"1 {noun}"
    ending = "es" if noun.endswith("ch") else "s"
    return f"{count:,} {noun}{ending}"


def is_portable_name(name: str) -> bool:
    """Return whether a file can have this name on Windows too."""
    return not _NOT_ON_WINDOWS.search(name)
