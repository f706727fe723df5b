"""Expand `sweep` into a candidate for each combination of an entry's values."""

from collections.abc import Iterator
from itertools import product

from msgspec import structs

from arena.config.naming import MAX_NAME
from arena.config.yamlfile import Node
from referee.formats.text import excerpt
from referee.match.settings import BotSpec


def candidates(bot: BotSpec, sweep: Node) -> Iterator[BotSpec]:
    if bot.model:
        raise sweep.error("a model takes no `sweep`. List its models or its prompts instead")
    values = {}
    for name, (key, listed) in sweep.pairs("`sweep`").items():
        if not name or "=" in name:
            raise key.error(f"`{excerpt(name)}` cannot be the name of a variable")
        nodes = listed.value if isinstance(listed.value, list) else [listed]
        if not nodes or listed.blank:
            raise listed.error(f"`{excerpt(name)}` needs a list of values, such as [0.5, 1, 2]")
        values[name] = [node.read(name, str) for node in nodes]
    if not values:
        raise sweep.error("`sweep` needs a variable and its values, such as {CRIB: [0.5, 1, 2]}")
    for combination in product(*values.values()):
        env = dict(zip(values, combination, strict=True))
        name = f"{bot.name} {' '.join(map('='.join, env.items()))}"
        if len(name) > MAX_NAME:
            raise sweep.error(f"the candidate `{excerpt(name)}` has over {MAX_NAME} characters")
        yield structs.replace(bot, name=name, env=bot.env | env)
