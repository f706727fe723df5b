"""The last stage for two players: first cards and pegging forecasts, learned against the search.

The earlier stages play every card by the net, which is quick. In a game the search takes over from
each seat's second card, so here each first card is played out that way. Suits are left out.
"""

from array import array
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from bots.champion import plays as v
from bots.champion._training import selfplay
from bots.champion._training.learning import Trainer, learn_forecast, learn_pegging
from bots.champion._training.lookahead import Lines, advance, best_slots, opening
from bots.champion._training.passes import with_nets
from bots.champion._training.selfplay import Deals, Lessons
from bots.champion.model import NONE, SHOWS, Model
from bots.champion.net import Array, Net
from bots.champion.search.hands import NUMBERS
from bots.champion.search.tree import Search
from bots.champion.search.weighing import Position, new_search

_RATES = 4e-4, 2e-4, 8e-5, 2e-5  # one for each time through the lessons
_FACTS = 4  # that the search wants of each card of the other seat's. They follow a view's row.


class Batch(NamedTuple):
    deals: Deals
    ends: Array  # [deal, role]: the scores after the play
    lessons: Lessons


def _advance(model: Model, lines: Lines, slot: Array) -> Lines:
    mover, other, each = lines.mover, lines.other.copy(), np.arange(len(slot))
    was_out = mover[:, v.SAID_GO] | (mover[:, v.LEFT] == 0)
    facts = mover[each, v.HAND.start + slot], mover[:, v.TAIL], mover[:, v.COUNT], was_out
    for column, fact in enumerate(facts, v.WIDTH):
        other[each, column + _FACTS * (4 - other[:, v.LEFT])] = fact
    return advance(model, Lines(mover, other), slot)


def _position(row: list[int], ranks: list[int]) -> Position:
    thrown = (row[v.ROLE] * 13 + row[v.THROWN_LOW]) * 13 + row[v.THROWN_HIGH]
    return Position(
        ranks=ranks,
        role=row[v.ROLE],
        ours=row[v.OURS],
        theirs=row[v.THEIRS],
        hand=NUMBERS[tuple(rank for rank in row[v.HAND] if rank != NONE)],
        show=row[v.SHOW],
        starter=row[v.STARTER],
        crib_at=SHOWS * (thrown * 13 + row[v.STARTER]),
        crib_nobs=0,
        tail=row[v.TAIL],
        count=row[v.COUNT],
        left=row[v.LEFT],
        floor=row[v.FLOOR],
        plays=array("i", row[v.WIDTH : v.WIDTH + _FACTS * (4 - row[v.LEFT])]),
        unseen=array("i", row[v.UNSEEN]),
        suited=array("i", [0] * 13),
        flush_points=0,
        their_nobs=0,
        nobs_unseen=0,
    )


def _has_all_four(views: Array) -> Array:
    whole: Array = (views[:, v.HAND] != NONE).all(1)
    return whole


def _searched_slots(model: Model, search: Search, views: Array) -> Array:
    fits, first = v.choices(views), _has_all_four(views)
    slots: Array = fits.argmax(1)
    slots[first] = best_slots(model, views[first])
    for index in np.flatnonzero(~first & (fits.sum(1) > 1)):
        row, options = views[index].tolist(), np.flatnonzero(fits[index]).tolist()
        chances = list(search.weigh(_position(row, [row[v.HAND][slot] for slot in options])))
        slots[index] = options[chances.index(max(chances))]
    return slots


def _try_each_card(model: Model, search: Search, lines: Lines, shows: Array) -> tuple[Array, Array]:
    """By [line, slot], the mover's chance after each card, and the scores that the play ends on."""
    owner, slot = np.nonzero(v.choices(lines.mover))
    going, rows = _advance(model, lines.only(owner), slot), np.arange(len(owner))
    ends = np.zeros((len(shows), 4, 2), np.int16)
    while len(rows):
        ends[owner[rows], slot[rows]] = going.scores()
        going, rows = going.only(left := ~going.over()), rows[left]
        going = _advance(model, going, _searched_slots(model, search, going.mover))
    chances = np.zeros((len(shows), 4), np.float32)
    chances[owner, slot] = selfplay.outcomes_of(
        model, lines.mover[owner], ends[owner, slot], shows[owner]
    )
    return chances, ends


def first_cards(model: Model, search: Search, deals: Deals) -> Batch:
    """Pone's lead and the dealer's reply, with each option tried on the same hidden cards."""
    start = opening(deals.after_heels(), deals.kept, deals.thrown, deals.starter, deals.shows)
    leading = Lines(*(np.pad(views, ((0, 0), (0, 4 * _FACTS))) for views in start))
    replying = _advance(model, leading, lead := best_slots(model, leading.mover))
    of_leads, ends = _try_each_card(model, search, leading, deals.shows)
    of_replies, _ = _try_each_card(model, search, replying, deals.shows)
    views = np.concatenate([leading.mover, replying.mover])[:, : v.WIDTH]
    lessons = Lessons(views, np.concatenate([of_leads, of_replies]))
    return Batch(deals, ends[np.arange(len(lead)), lead], lessons)


def _joined(lessons: Sequence[Lessons]) -> Lessons:
    return Lessons(*map(np.concatenate, zip(*lessons, strict=True)))


def later_cards(model: Model, rng: Generator, decks: int) -> Lessons:
    """Ordinary lessons, so that the net keeps what it knows of the rest of the play."""
    lessons, _ = selfplay.play(model, rng, selfplay.deal(model, rng, decks))
    return Lessons(*(part[~_has_all_four(lessons.views)] for part in lessons))


def play_batch(
    tables: dict[str, Array], habits: Mapping[str, Array], seed: list[int], decks: int
) -> Batch:
    model, rng = Model(tables), np.random.default_rng(seed)
    batch = first_cards(model, new_search(model, habits), selfplay.deal(model, rng, decks))
    return batch._replace(lessons=_joined([batch.lessons, later_cards(model, rng, decks // 8 + 1)]))


def refine(tables: dict[str, Array], batches: Sequence[Batch], rng: Generator) -> dict[str, Array]:
    model = Model(tables)
    pegging, forecast = (
        Trainer(Net([w.copy() for w in ws]), [w * 0 for w in ws], [w * 0 + 1e-6 for w in ws])
        for ws in (model.pegging.weights, model.forecast.weights)
    )
    deals = Deals(*map(np.concatenate, zip(*(batch.deals for batch in batches), strict=True)))
    ends = np.concatenate([batch.ends for batch in batches])
    lessons = _joined([batch.lessons for batch in batches])
    for rate in _RATES:
        learn_pegging(model, pegging, rng, lessons, rate)
        learn_forecast(model, forecast, rng, deals, ends, rate)
    return with_nets(tables, pegging, forecast)
