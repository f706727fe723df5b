"""Read the keys that enter a language model, in a config or in a `bot.yaml`."""

import json
import math
import os
import re
from collections.abc import Mapping
from contextlib import suppress
from itertools import product
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

import bots
from arena.config.textfiles import read_text
from arena.config.yamlfile import Node, read_field
from arena.errors import BadInput
from referee.formats.text import excerpt
from referee.match.models import OPENAI_URL, URL_VARIABLE, ModelSpec, Price
from referee.match.settings import PYTHON

MODEL_KEYS = "model", "base_url", "key_env", "prompt", "params", "price", "budget"
MODEL_COMMAND = [PYTHON, "-P", "-m", "bots.llm"]
_USUAL_PROMPT = Path(bots.__file__).with_name("starters") / "llm" / "prompt.txt"
_LONGEST_PROMPT = 100_000  # bytes, since it reaches its bot in one variable
_OUR_PARAMS = "model", "messages", "stream"


class NamedModel(NamedTuple):
    """One combination of the models and the prompts of an entry."""

    name: str
    model: ModelSpec
    env: dict[str, str]  # that it needs beside the entry's own


def money(text: str) -> float:
    with suppress(ValueError):
        amount = float(re.sub(r"^[$€£]|(?<=\d),(?=\d{3}(?!\d))(?<!^0,)", "", text.strip()))
        if math.isfinite(amount) and amount >= 0:
            return amount
    raise ValueError(f"must be an amount of money, such as 2.50, not `{excerpt(text, 40)}`")


def address_of(url: str) -> str:
    """Return a server's address without any credentials, or raise `ValueError`."""
    with suppress(ValueError):
        parts = urlsplit(url.strip())
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0:
            return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path.rstrip('/')}"
    raise ValueError("must be a server's address, such as http://127.0.0.1:8080/v1")


def _variable(text: str) -> str:
    if not re.fullmatch(r"[A-Z_][A-Z0-9_]*|[a-z_]+", text.strip()):
        raise ValueError("must be the name of the variable that holds the key, and not the key")
    return text.strip()


def _model_name(text: str) -> str:
    if not text.strip():
        raise ValueError("must name a model")
    return text.strip()


def _as_json(node: Node) -> object:
    if isinstance(node.value, list):
        return list(map(_as_json, node.value))
    if isinstance(node.value, dict):
        return {name: _as_json(value) for name, (_, value) in node.pairs("`params`").items()}
    text = node.value.lower()
    if node.blank or node.is_quoted:
        return None if node.blank else node.value
    if re.fullmatch(r"-?\d+|true|false", text):
        return text == "true" if text.isalpha() else int(text)
    return float(text) if re.fullmatch(r"-?(\d+\.?\d*|\.\d+)(e-?\d{1,2})?", text) else node.value


def _params(node: Node) -> dict[str, object]:
    params = {name: _as_json(value) for name, (_, value) in node.pairs("`params`").items()}
    if ours := [name for name in _OUR_PARAMS if name in params]:
        raise node.error(f"`params` cannot set `{ours[0]}`, which the arena sets for each call")
    return params


def _price(node: Node) -> Price:
    fields = node.fields("`price`", ["input", "output"])
    if len(fields) < 2:
        raise node.error("`price` needs `input` and `output`, each for a million tokens")
    return Price(*(fields[key].read(key, money) for key in ("input", "output")))


def _prompt(node: Node, base: Path) -> tuple[str, str]:
    """Return a prompt's name and its text."""
    path = base / node.read("prompt", lambda text: os.path.expanduser(text.strip()))
    try:
        text = read_text(path)
    except BadInput as error:
        raise node.error(f"`prompt` must name a file of text: {excerpt(str(error), 300)}") from None
    if not re.search(r"\$\{?position\b", text):
        raise node.error(f"{path} has no $position, so the model would not be told its cards")
    if len(json.dumps(text)) > _LONGEST_PROMPT:
        raise node.error(f"{path} is over the limit of {_LONGEST_PROMPT:,} bytes")
    return path.stem, text


def _each(node: Node, key: str) -> list[Node]:
    if node.value == []:
        raise node.error(f"`{key}` lists nothing")
    return node.value if isinstance(node.value, list) else [node]


def read_models(
    node: Node, fields: dict[str, Node], base: Path, env: Mapping[str, str], name: str | None
) -> list[NamedModel]:
    """Return each combination of an entry's models and prompts. Its `env` precedes the shell's."""
    shell = {**os.environ, **env}
    if "model" in fields:
        models = [each.read("model", _model_name) for each in _each(fields["model"], "model")]
    elif shell.get("MODEL", "").strip():
        models = [shell["MODEL"].strip()]
    else:
        raise node.error("no model is named. Add `model: NAME`, or export MODEL")
    prompts = [("", read_text(_USUAL_PROMPT))]
    if "prompt" in fields:
        prompts = [_prompt(each, base) for each in _each(fields["prompt"], "prompt")]
    url = fields.get("base_url") or Node(node.place, shell.get("OPENAI_BASE_URL") or OPENAI_URL)
    server = url.read("base_url" if "base_url" in fields else "OPENAI_BASE_URL", address_of)
    whole_url = str(url.value).strip()
    found = []
    for model_name, (prompt_name, prompt) in product(models, prompts):
        words = [name] if name else []
        if len(models) > 1 or not name:
            words.append(model_name)
        if len(prompts) > 1:
            words.append(prompt_name)
        model = ModelSpec(
            name=model_name,
            server=server,
            prompt=prompt,
            params=_params(fields["params"]) if "params" in fields else {},
            key_env=read_field(fields, "key_env", _variable, "OPENAI_API_KEY"),
            price=_price(fields["price"]) if "price" in fields else None,
            budget=read_field(fields, "budget", money, None),
            server_is_from_shell="base_url" not in fields and "OPENAI_BASE_URL" not in env,
        )
        own_env = {} if whole_url.rstrip("/") == server else {URL_VARIABLE: whole_url}
        found.append(NamedModel(" ".join(words), model, own_env))
    return found
