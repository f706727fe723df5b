"""Read and write the JSON that the table's pages exchange."""

from typing import Annotated, TypeVar

import msgspec
from msgspec import Meta
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

from arena.analysis.judge import Judgement
from referee.cribbage.cards import Card, parse_cards
from referee.cribbage.view import View

_T = TypeVar("_T")
_MOST_BYTES = 4096  # of a request's body
Cards = Annotated[list[Card], Meta(max_length=8)]


def json_response(value: object) -> Response:
    return Response(msgspec.json.encode(value), media_type="application/json")


async def read_body(request: Request, kind: type[_T]) -> _T:
    """Read a request's JSON. No other type is taken, so no other site's page can send one."""
    if request.headers.get("content-type") != "application/json":
        raise HTTPException(415, "Send application/json.")
    if not 0 < int(request.headers.get("content-length", 0)) <= _MOST_BYTES:
        raise HTTPException(413, f"Send up to {_MOST_BYTES} bytes, and state their length.")
    return msgspec.json.decode(await request.body(), type=kind)


def checked_cards(given: list[Card]) -> list[Card]:
    return parse_cards(" ".join(given))


def verdict_facts(verdict: Judgement) -> dict[str, object]:
    return {"move": verdict.move, "best": verdict.best, "cost": verdict.cost, "why": verdict.why}


def position_to_try(view: View) -> dict[str, object]:
    """Describe a position in which a page is to ask for a move."""
    return {
        "deal": view.deal,
        "dealer": view.dealer,
        "scores": view.scores[: view.rules.sides],
        "hand": view.hand,
        "legal": view.legal or view.hand,
        "size": 1 if view.starter else view.rules.throw_size,
        "thrown": view.thrown,
        "starter": view.starter,
        "pile": view.pile,
        "count": view.count,
        "played": [card for _, card in view.played],
    }
