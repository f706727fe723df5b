"""The news of what has changed in a league, which is kept in its record."""

from datetime import UTC, datetime
from enum import StrEnum

from msgspec import Struct

from referee.formats.text import name_list


class NewsKind(StrEnum):
    JOINED = "joined"
    UPDATED = "updated"
    KEPT = "kept"
    BROKEN = "broken"
    MISSING = "missing"
    LATE = "late"
    ADMITTED = "admitted"
    UNFIT = "unfit"
    REPLAYED = "replayed"
    REGROUPED = "regrouped"
    RETIRED = "retired"
    RETURNED = "returned"
    DEADLINE_MOVED = "deadline moved"
    REOPENED = "reopened"
    EXTENDED = "extended"
    SET_ASIDE = "set aside"
    FINAL_REDONE = "final redone"
    FINAL_BEGAN = "final began"
    CLOSED = "closed"


def in_words(time: datetime) -> str:
    """Write a time in its own zone, so that nobody can misread it."""
    seconds = f":{time:%S}" if time.second else ""
    zone = "UTC" if not time.utcoffset() else f"UTC{time.isoformat()[-6:]}"
    return f"{time:%A} {time.day} {time:%B %Y at %H:%M}{seconds} {zone}"


class News(Struct, omit_defaults=True):
    time: datetime
    kind: NewsKind
    bot: str = ""  # as its logs name it; none, if it is news of the whole contest
    number: int | None = None  # of the version, or of the matches that are played again
    origin: str = ""  # the version's branch and commit
    deadline: datetime | None = None  # the new one
    people: list[str] = []  # the names of those who are now in its team
    latest: datetime | None = None  # when the last that any of them handed in on time came

    @property
    def words(self) -> str:
        """Return the sentence, without the bot's name before it or the full stop."""
        origin = f" ({self.origin})" if self.origin else ""
        which = f", version {self.number}{origin}" if self.number else origin
        time = in_words(self.deadline.astimezone(UTC)) if self.deadline else ""
        deadline = f"The deadline is now {time}" if time else "There is no deadline now"
        again = "If any entry differs, a new one is played on new cards, and any rank may change"
        entry = "none of them has handed in on time"
        if self.latest:
            when = in_words(self.latest.astimezone(UTC))
            entry = f"the last that any of them handed in, on {when}, counts if it works"
        return {
            NewsKind.JOINED: f"joined{origin}",
            NewsKind.UPDATED: f"now plays version {self.number}{origin}",
            NewsKind.KEPT: f"handed in version {self.number} again",
            NewsKind.BROKEN: f"handed in a broken entry{which}",
            NewsKind.MISSING: "is no longer where the config says that it is",
            NewsKind.LATE: f"handed in after the deadline{which}",
            NewsKind.ADMITTED: f"had a late entry admitted by the organiser{which}",
            NewsKind.UNFIT: f"has left the table: version {self.number} no longer counts or works",
            NewsKind.REPLAYED: f"forfeited under the old limits, and replays {self.number} of its"
            " matches",
            NewsKind.REGROUPED: f"is now made up of {name_list(self.people)}, and {entry}",
            NewsKind.RETIRED: "was retired",
            NewsKind.RETURNED: "came back",
            NewsKind.DEADLINE_MOVED: deadline,
            NewsKind.REOPENED: f"{deadline}, so the final is set aside. {again}",
            NewsKind.EXTENDED: f"has an extension until {time}",
            NewsKind.SET_ASIDE: "The organiser has granted an extension, so the final is set"
            f" aside. {again}",
            NewsKind.FINAL_REDONE: "The organiser has admitted an entry, so the final is set"
            f" aside. {again}",
            NewsKind.FINAL_BEGAN: "The final began",
            NewsKind.CLOSED: "The final ended, and the contest closed",
        }[self.kind]
