"""Render templates. Whatever a bot or its author wrote goes in as text."""

import re
from datetime import UTC, datetime
from functools import cache
from pathlib import Path

import jinja2
from markupsafe import Markup, escape

from arena.errors import BadInput
from arena.ui.tables import ratings as rating_tables
from arena.ui.tables import standings as standings_tables
from arena.ui.tables.ratings import cost_text
from arena.ui.wording.decisions import mistake_text
from arena.ui.wording.figures import (
    amount,
    decimal,
    give_or_take,
    milliseconds,
    pegs_text,
    percent,
    span,
)
from arena.ui.wording.ratings import change_sentence
from referee.formats.text import excerpt, megabytes, plural, printable
from referee.processes.system import quote


@cache
def _templates() -> jinja2.Environment:
    pages = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    pages.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    pages.filters |= {"percent": percent, "decimal": decimal, "plural": plural}
    pages.filters |= {"text": printable, "excerpt": excerpt, "number": "{:,}".format}
    pages.filters |= {"milliseconds": milliseconds, "span": span, "public": _public}
    pages.filters |= {"own": _own, "megabytes": megabytes, "quoted": quote}
    pages.filters |= {
        "zip": zip,
        "amount": amount,
        "cost": cost_text,
        "mistake": mistake_text,
        "pegs": pegs_text,
    }
    pages.filters |= {"give_or_take": give_or_take}
    pages.filters |= {"moment": _moment, "code": _with_code, "change": change_sentence}
    pages.globals |= {"games": [], "pages": {}, "members": {}}
    pages.globals |= {"tables": standings_tables, "rating_tables": rating_tables}
    return pages


def _moment(time: datetime) -> Markup:
    """Return a time in UTC, which a served page's script puts into the reader's own zone."""
    return Markup(
        '<time datetime="{0:%FT%TZ}">{0.day} {0:%B %Y, %H:%M} UTC</time>'.format(
            time.astimezone(UTC)
        )
    )


def _with_code(text: str) -> Markup:
    """Escape a text, and set what it quotes between backticks as code."""
    return Markup(re.sub("`([^`]+)`", r"<code>\1</code>", str(escape(text))))


@jinja2.pass_context
def _public(context: jinja2.runtime.Context, text: str) -> str:
    return printable(context["redact"](text))


@jinja2.pass_context
def _own(context: jinja2.runtime.Context, text: str) -> str:
    return printable(context["redact"].own(text))


def render(template: str, **values: object) -> str:
    return _templates().get_template(template).render(values)


def write_page(path: Path, page: str) -> None:
    if path.suffix in (".jsonl", ".json", ".gz", ".yaml"):
        raise BadInput(f"{path}: a page would overwrite data there; name an .html file")
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(page, "utf-8", errors="replace")
