"""Describe a language model that plays, as plain data."""

import hashlib
from typing import Any

import msgspec
from msgspec import Struct

OPENAI_URL = "https://api.openai.com/v1"
MODEL_VARIABLE = "ARENA_MODEL"  # holds the `ModelSetup` of a model's process
URL_VARIABLE = "ARENA_MODEL_URL"  # holds its server's address, if that has credentials in it
MODEL_MOVE_TIME = 600.0  # seconds, which are enough to wait out a rate limit


class Price(Struct, frozen=True):
    """The money for a million tokens."""

    input: float
    output: float

    def of(self, input_tokens: int, output_tokens: int) -> float:
        return (self.input * input_tokens + self.output * output_tokens) / 1e6


class ModelSpec(Struct, frozen=True):
    """All that is asked of a model. None of it is a secret, and `run.json` stores it as it is."""

    name: str
    server: str  # its address, without credentials
    prompt: str
    params: dict[str, Any] = {}
    key_env: str = "OPENAI_API_KEY"
    price: Price | None = None
    budget: float | None = None
    server_is_from_shell: bool = False

    @property
    def version(self) -> str:
        facts = self.name, self.server, self.prompt, self.params
        return _digest(msgspec.json.encode(facts, order="sorted"))

    def journal_name(self, bot: str) -> str:
        """Return the name of the folder of its calls, when it plays under a bot's name."""
        return f"{self.version}-{_digest(bot.encode())}"


class ModelSetup(Struct):
    model: ModelSpec
    journal: str | None  # the folder of its calls


def _digest(data: bytes) -> str:
    return hashlib.blake2b(data, digest_size=6).hexdigest()
