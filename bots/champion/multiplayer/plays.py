"""This module weighs each card for three or four, by its pegs, the next reply and a net."""

from typing import NamedTuple

import numpy as np

from bots.champion.model import COUNT_POINTS, VALUES, Model
from bots.champion.multiplayer.belief import Evidence, believe
from bots.champion.multiplayer.model import MultiplayerModel
from bots.champion.multiplayer.stakes import Choices, stakes_of
from bots.champion.net import Array, Inputs, columns
from referee.cribbage import KEPT

ONE_HOT = np.eye(14, 13, dtype=np.float32)
_COUNTS = np.eye(32, dtype=np.float32)[:, 1:]
_OTHER_SLOTS = np.array([[1, 2, 3], [0, 2, 3], [0, 1, 3], [0, 1, 2]])
_AT_LEAST = 2, 3, 4, 6


class Positions(NamedTuple):
    """This holds views in the play, a row each. Seats go round from the viewer's own."""

    place: Array
    needs: Array  # [side]
    show: Array
    hand: Array  # ascending
    unseen: Array  # copies of each rank
    played: Array  # [seat, rank]
    floor: Array  # [other seat], as in `Evidence`
    turns: Array  # the same
    starter: Array
    tail: Array
    count: Array  # type: ignore[assignment]
    pile: Array  # its last three ranks, the latest first


def fitting(hand: Array, count: Array) -> Array:
    """Mark the cards that fit, leaving out a second one of the same rank, indexed [row, slot]."""
    fits: Array = VALUES[hand] + count[:, None] <= 31
    for gap in (1, 2, 3):
        fits[:, gap:] &= hand[:, gap:] != hand[:, :-gap]
    return fits


def _after_the_reply(
    exact: Model, tail: Array, count: Array, rest: Array, beliefs: Array, left: Array
) -> Array:
    """Return what the seat after the next can peg on its reply, and what we could, as [option, 4].

    Each is summed over the replies that peg nothing, and over those that peg.
    """
    reply = (exact.tail_points[tail] + COUNT_POINTS[count])[:, :13]
    counts = count[:, None] + VALUES[:13]
    follow = np.maximum(exact.tail_points[exact.next_tail[tail, :13]] + COUNT_POINTS[counts], 0)
    theirs = np.einsum("ors,os->or", follow[..., :13], beliefs[:, 1]) * left[:, 2, None]
    ours = np.take_along_axis(follow, rest[:, None], 2).max(2)
    quiet = beliefs[:, 0] * (reply == 0) * (left[:, 1, None] > 0)
    scoring = beliefs[:, 0] * (reply > 0) * left[:, 1, None]
    return np.column_stack(
        [(replies * pegs).sum(1) for pegs in (theirs, ours) for replies in (quiet, scoring)]
    )


def play_choices(model: MultiplayerModel, at: Positions) -> Choices:
    exact = model.exact
    rows = len(at.place)
    left = KEPT - at.played.sum(2)
    usual = left.reshape(rows, -1, model.sides).sum(1) // 2
    stakes = stakes_of(model.from_show, at.place, at.needs, at.show, usual)
    others = np.arange(1, model.players)
    seen = Evidence((at.place[:, None] + others) % model.players, at.floor, at.turns)
    beliefs = believe(exact, model.odds, seen, at.unseen)
    # The table for two players serves to tell a strong hand from a weak one.
    their_shows = exact.likely_show[(0, *np.moveaxis(at.turns[..., 0], 2, 0), at.starter[:, None])]
    positions = columns(
        stakes=stakes.features,
        pile=ONE_HOT[at.pile].reshape(rows, -1),
        unseen=at.unseen - 3,
        others_played=at.played[:, 1:].reshape(rows, -1),
        others_cards_left=ONE_HOT[left[:, 1:], :5].reshape(rows, -1),
        ruled_out=at.floor / 5,
        others_may_hold=(5 * beliefs * (left[:, 1:, None] > 0)).reshape(rows, -1),
        others_shows=their_shows / 4 - 2,
        others_need_after_show=((at.needs[:, others % model.sides] - their_shows) / 8).clip(-1, 2),
    )

    owner, slot = np.nonzero(fitting(at.hand, at.count))
    hand = at.hand[owner]
    each = np.arange(len(owner))
    rank = hand[each, slot]
    rest = hand[each[:, None], _OTHER_SLOTS[slot]]
    tail = at.tail[owner]
    count = at.count[owner]
    needs = at.needs[owner]
    points = np.minimum(exact.tail_points[tail, rank] + COUNT_POINTS[count, rank], 12)
    tail = exact.next_tail[tail, rank]
    count = count + VALUES[rank]
    follow = exact.tail_points[tail] + COUNT_POINTS[count]
    reply = follow[:, :13]
    then = follow[each[:, None], rest].max(1)

    # Each other seat in turn may reply, if all before it have said go.
    unasked = np.ones(len(owner))
    swing = np.zeros(len(owner))
    replies = []
    kinds = np.stack([reply >= 0, *(reply >= size for size in _AT_LEAST), reply * (reply > 0)], 1)
    gain = (stakes.chance - stakes.chance[:, :1]) / stakes.scale[:, None]
    for seat in range(1, model.players):
        shares = np.einsum("okr,or->ok", kinds.astype(gain.dtype), beliefs[owner, seat - 1])
        holds = 1 - (1 - shares[:, :-1].clip(0, 1)) ** left[owner, seat, None]
        side = seat % model.sides
        worth = -stakes.loss[:, side - 1] if side else gain
        size = np.rint(shares[:, -1] / (shares[:, 1] + 1e-9)).clip(0, 12).astype(np.intp)
        swing += unasked * holds[:, 1] * worth[owner, size]
        ends = unasked * holds[:, 1] * (size >= needs[:, side])
        replies += [
            3 * unasked[:, None] * holds[:, 1:],
            (unasked * holds[:, 0])[:, None],
            3 * ends[:, None],
        ]
        unasked = unasked * (1 - holds[:, 0])

    kept = ONE_HOT[rest[:, 0]] + ONE_HOT[rest[:, 1]] + ONE_HOT[rest[:, 2]]
    options = columns(
        rank=ONE_HOT[rank],
        count=_COUNTS[count],
        ranks_left=kept,
        cards_left=kept.sum(1) - 2,
        same_rank_left=kept[each, rank],
        same_rank_unseen=at.unseen[owner, rank] - 2,
        points=points / 2,
        worth_of_points=np.minimum(gain[owner, points] / 2, 4),
        swing=swing.clip(-4, 4),
        replies=np.hstack(replies),
        all_say_go=unasked * (count < 31),
        we_play_on=unasked * (then >= 0),
        we_peg_playing_on=unasked * np.maximum(then, 0),
        we_could_follow=np.maximum(then, -1) / 2,
        after_the_reply=_after_the_reply(exact, tail, count, rest, beliefs[owner], left[owner]),
    )
    scale = stakes.scale[owner] * (points < needs[:, 0])
    base = stakes.chance[owner, points] + scale * swing
    return Choices(Inputs(positions, options, owner), slot, base, scale)
