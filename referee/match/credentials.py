"""Find the credentials among a bot's settings, so that no name or message repeats one."""

import re
from itertools import pairwise

from referee.match.settings import BotSpec

_LABEL = re.compile(r"(?i)(.*[-_])?((api)?key|auth|pass(wd|word)?|secret|token|credentials?)")
_RANDOM = re.compile(r"(?=.*\d)(?=.*[A-Za-z])[\w=-]*[A-Za-z0-9]{20}[\w=-]*")
_LOGIN = re.compile(r"://(?:[^/@:]*:)?([^/]+)@")


def without_login(url: str) -> str:
    return _LOGIN.sub("://", url)


def credentials_of(bot: BotSpec) -> set[str]:
    """Return the values that are labelled as keys or passwords, or that look like one."""
    words = [*bot.run, *bot.build]
    labelled = [*bot.env.items()]
    labelled += [(flag, word) for flag, word in pairwise(words) if flag.startswith("-")]
    labelled += [(flag, value) for flag, _, value in (word.partition("=") for word in words)]
    found = {value for label, value in labelled if _LABEL.fullmatch(label)}
    for text in (*words, *(value for _, value in labelled)):
        found.update([text] if _RANDOM.fullmatch(text) else _LOGIN.findall(text))
    return {value for value in found if len(value) > 3 and not value.startswith("--")}


def without_credentials(text: str, bot: BotSpec) -> str:
    for value in sorted(credentials_of(bot), key=len, reverse=True):
        text = text.replace(value, "(withheld)")
    return text
