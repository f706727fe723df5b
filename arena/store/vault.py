"""Keep values that no folder may hold, in the user's own state folder."""

import os
import re
import secrets
from contextlib import suppress
from hashlib import blake2b
from pathlib import Path

from platformdirs import user_state_path

from arena.store.durable import write_atomically

_PLACEHOLDER = re.compile(r"\(withheld ([0-9a-f]{16})\)")


class Vault:
    """Values, each known by a placeholder that tells nothing to anyone who lacks the salt.

    If the state folder cannot be written, they last only as long as this object.
    """

    def __init__(self, salt: str | None = None) -> None:
        """Open the user's vault. With no `salt`, it uses one that only this user has."""
        self._salt = salt
        self._values: dict[str, str] = {}  # by the name of the file

    @property
    def folder(self) -> Path:
        return user_state_path("cribbage-arena") / "withheld"

    def deposit(self, value: str) -> str:
        """Keep a value, and return its placeholder."""
        if self._salt is None:
            self._salt = self._read("salt") or secrets.token_hex(16)
            self._write("salt", self._salt)
        name = blake2b(os.fsencode(f"{self._salt}\0{value}"), digest_size=8).hexdigest()
        self._write(name, value)
        return f"(withheld {name})"

    def look_up(self, text: str) -> str | None:
        """Return a placeholder's value, or None if it is not here. Other text is its own value."""
        found = _PLACEHOLDER.fullmatch(text)
        return self._read(found[1]) if found else text

    def _read(self, name: str) -> str | None:
        if name not in self._values:
            with suppress(OSError):
                self._values[name] = os.fsdecode((self.folder / name).read_bytes())
        return self._values.get(name)

    def _write(self, name: str, value: str) -> None:
        if self._read(name) != value:
            self._values[name] = value
            with suppress(OSError):
                self.folder.mkdir(0o700, parents=True, exist_ok=True)
                write_atomically(self.folder / name, os.fsencode(value), 0o600)
