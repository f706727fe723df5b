"""Read and write the versioned files of JSON that folders hold."""

from pathlib import Path
from typing import Any, ClassVar, Self

import msgspec
from msgspec import Struct

from arena.errors import BadInput
from arena.store.durable import write_atomically


class Stored(Struct, kw_only=True, tag_field="format"):
    """The whole of one file.

    A subclass gives the name of its format as its `tag`, and its newest version as the default of
    `version`. Only that version is ever written.
    """

    FILE: ClassVar[str]
    MODE: ClassVar[int] = 0o600

    version: int

    @classmethod
    def is_in(cls, folder: Path) -> bool:
        return (folder / cls.FILE).is_file()

    @classmethod
    def read(cls, folder: Path) -> Self:
        """Read the folder's file, whichever release wrote it. Raises `BadInput` or `OSError`."""
        file = folder / cls.FILE
        try:
            return cls.decode(file.read_text("utf-8-sig"))
        except (ValueError, msgspec.DecodeError, RecursionError) as error:
            raise BadInput(f"{file}: {error}") from None

    @classmethod
    def decode(cls, text: str | bytes) -> Self:
        data = msgspec.json.decode(text, type=dict)
        label = cls.__struct_config__.tag
        newest = next(f.default for f in msgspec.structs.fields(cls) if f.name == "version")
        if data.get("format") != label:
            raise ValueError(f'it does not hold "format": "{label}"')
        if not isinstance(version := data.get("version"), int):
            raise ValueError("its `version` must be a whole number")
        if version > newest:
            raise ValueError(f"it has format version {version}: upgrade cribbage-arena")
        if version < newest:
            data = cls.migrate(data) | {"version": newest}
        return msgspec.convert(data, cls, str_keys=True)

    @classmethod
    def migrate(cls, data: dict[str, Any]) -> dict[str, Any]:
        """Convert an older version's data. Keys that have only been added need nothing."""
        return data

    def encode(self) -> bytes:
        return msgspec.json.format(msgspec.json.encode(self)) + b"\n"

    def write(self, folder: Path) -> None:
        self.write_encoded(folder, self.encode())

    @classmethod
    def write_encoded(cls, folder: Path, data: bytes) -> None:
        write_atomically(folder / cls.FILE, data, cls.MODE)
