"""Follow the calls of a run's language models, and keep the record of what they were asked."""

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from arena.config.botyaml import budget_in
from arena.config.models import address_of
from arena.errors import BadInput
from arena.store.durable import write_atomically
from arena.store.plan import Plan, read_plan
from bots.llm.journal import Journal
from referee.match.models import OPENAI_URL, Price
from referee.match.settings import BotSpec

CALLS = "calls"  # the folder of the journals, in a run's or a league's


class ModelRecord(Struct):
    """What a paper would cite of one model."""

    bot: str
    version: str
    model: str  # as it was asked for
    served: dict[str, int]  # the number of answers under each name that the server gave
    server: str
    params: dict[str, Any]
    price: Price | None
    prompt: str


class ModelCalls:
    """The journals of the models in a run."""

    def __init__(self, plan: Plan, folder: Path) -> None:
        self._folder = folder
        self._journals = [
            (bot.name, bot.model, Journal(folder / CALLS / bot.model.journal_name(bot.name)))
            for bot in plan.members
            if bot.model
        ]

    def __len__(self) -> int:
        return len(self._journals)

    def journals(self) -> Iterator[tuple[str, Journal]]:
        """Yield each model's journal as it is now, with its bot's name."""
        for bot, _, journal in self._journals:
            journal.catch_up()
            yield bot, journal

    def records(self) -> list[ModelRecord]:
        records = []
        for bot, model, journal in self._journals:
            journal.catch_up()
            served = dict(journal.served.most_common())
            asked = model.server, model.params, model.price, model.prompt
            records.append(ModelRecord(bot, model.version, model.name, served, *asked))
        return records

    def write_records(self) -> None:
        if self._journals:
            text = msgspec.json.format(msgspec.json.encode(self.records()))
            write_atomically(self._folder / "models.json", text + b"\n")


def ready_to_resume(bot: BotSpec, budget: float | None) -> BotSpec:
    """Return a stored bot with its model's new budget, from a flag or else its `bot.yaml`.

    Raises `BadInput` if the key in the shell is now for another server than the model's.
    """
    if not (model := bot.model):
        return bot
    url = os.environ.get("OPENAI_BASE_URL") or OPENAI_URL
    if model.server_is_from_shell and os.environ.get(model.key_env):
        try:
            is_the_same = address_of(url) == model.server
        except ValueError:
            is_the_same = False
        if not is_the_same:
            raise BadInput(
                f"{bot.name} began on the server {model.server}, and your shell's key now seems to"
                " be for another. Export that address as OPENAI_BASE_URL, with its own key"
            )
    budgets = budget, budget_in(Path(bot.dir)), model.budget
    return replace(
        bot, model=replace(model, budget=next((b for b in budgets if b is not None), None))
    )


def models_of_runs(folders: Iterable[Path]) -> list[ModelRecord]:
    """Return the record of each model in those of these folders that are runs."""
    records = []
    for folder in sorted(folders):
        with suppress(BadInput, OSError):  # logs need no plan
            records += ModelCalls(read_plan(folder), folder).records()
    return records
