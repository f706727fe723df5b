"""This module gives the winning chance of each card in the play, from one seat's view alone.

The view comes as a row of small numbers. The reply and our answer to it are searched over the cards
that the other seat is likely to hold, and the net judges the rest.
"""

from typing import NamedTuple

import numpy as np

from bots.champion.model import BOARD, COUNT_POINTS, NONE, TARGET, VALUES, Model
from bots.champion.net import Array, Inputs, columns, sigmoid

(
    ROLE,
    OURS,  # score
    THEIRS,
    STARTER,
    SHOW,  # of our own hand
    THROWN_LOW,
    THROWN_HIGH,
    TAIL,
    COUNT,
    TOP,  # the pile's last rank
    UNDER,  # and the one before it
    FLOOR,  # their gos rule out every card of this value or less
    SAID_GO,  # in this count
    LEFT,  # cards in their hand
    PASSED_UP,  # a bit for each rank that would have pegged more than a card they played
) = range(15)
HAND = slice(15, 19)  # ascending, with gaps where cards were played
PLAYED = slice(19, 23)  # by them, in order
UNSEEN = slice(23, 36)  # copies of each rank
WIDTH = 36

RANK_BITS = (1 << np.arange(13)).astype(np.int16)
_ONE_HOT = np.eye(14, 13, dtype=np.float32)
_COUNTS = np.eye(32, dtype=np.float32)[:, 1:]
_OTHER_SLOTS = np.array([[1, 2, 3], [0, 2, 3], [0, 1, 3], [0, 1, 2]])
_GAINS = np.arange(13)
_NEEDS = np.array([1, 2, 3, 4, 5, 6, 8, 11])
_AT_LEAST = np.array([1, 2, 3, 4, 6], np.int8)
_SPREAD = 0.7**_GAINS / (0.7**_GAINS * (2 * _GAINS) ** 2).sum()
_SAMPLED = np.array([1, 2, 3, 4, 6, 9])


class Options(NamedTuple):
    """This holds each different rank that may be played, in the order of `inputs.options`."""

    inputs: Inputs
    slot: Array  # its place in the hand
    scale: Array  # the chance that a point is worth, about
    points: Array  # what the search makes of it, in units of `scale`
    logit: Array  # of the chance if the play stopped after it
    wins: Array  # it pegs out


def choices(rows: Array) -> Array:
    """Mark the cards that fit, leaving out a second one of the same rank, indexed [row, slot]."""
    hand = rows[:, HAND]
    fits: Array = VALUES[hand] + rows[:, COUNT, None] <= 31
    for gap in (1, 2, 3):
        fits[:, gap:] &= hand[:, gap:] != hand[:, :-gap]
    return fits


def _outlook(model: Model, rows: Array, their_show: Array) -> tuple[Array, Array]:
    """Return our chance if the play ended after we, or they, pegged more, as [row, points]."""
    role, starter, ours, theirs = (rows[:, c] for c in (ROLE, STARTER, OURS, THEIRS))
    crib = model.crib_mean[role, rows[:, THROWN_LOW], rows[:, THROWN_HIGH], starter]
    crib = crib - model.any_crib_mean[starter]
    we = ours + rows[:, SHOW] + crib * role
    they = theirs + their_show - model.hand_mean[1 - role, starter] + crib * (1 - role)
    we, they = (np.clip(np.rint(score), 0, BOARD - 13).astype(np.intp) for score in (we, they))
    cell = (((role * 13 + starter).astype(np.intp) * BOARD + we) * BOARD + they)[:, None]
    up = model.before_crib_too.take(cell + BOARD * _GAINS).astype(model.precision)
    down = model.before_crib_too.take(cell + _GAINS).astype(model.precision)
    up[ours[:, None] + _GAINS >= TARGET] = 1
    down[theirs[:, None] + _GAINS >= TARGET] = 0
    return up, down


def _logit(chance: Array) -> Array:
    logit: Array = np.log((chance + 0.01) / (1.01 - chance))
    return logit


def list_options(model: Model, rows: Array) -> Options:
    role = rows[:, ROLE]
    left = rows[:, LEFT]
    played = rows[:, PLAYED]
    needs = TARGET - rows[:, OURS : THEIRS + 1]
    unseen = rows[:, UNSEEN]
    passed_up = rows[:, PASSED_UP, None] & RANK_BITS > 0

    # How likely any one of their cards is to have each rank.
    known = (1 - role, played[:, 0], played[:, 1], played[:, 2])
    belief = model.keep_odds[known] * unseen * (VALUES[:13] > rows[:, FLOOR, None])
    belief[passed_up] *= 0.3
    belief /= belief.sum(1, keepdims=True) + 1e-9
    belief[left == 0] = 0

    their_show = model.likely_show[(*known, rows[:, STARTER])]
    up, down = _outlook(model, rows, their_show)
    scale = np.sqrt((up - down) ** 2 @ _SPREAD.astype(model.precision)) + 0.003
    gain = (up - up[:, :1]) / scale[:, None]
    loss = (up[:, :1] - down) / scale[:, None]
    positions = columns(
        role=2 * role - 1,
        starter=_ONE_HOT[rows[:, STARTER]],
        top_of_pile=_ONE_HOT[rows[:, TOP]],
        card_under_it=_ONE_HOT[rows[:, UNDER]],
        they_played=_ONE_HOT[played[:, 0]] + _ONE_HOT[played[:, 1]] + _ONE_HOT[played[:, 2]],
        they_may_hold=belief * 5,
        their_cards_left=_ONE_HOT[left, :5],
        they_said_go=rows[:, SAID_GO],
        worth_of_our_points=gain[:, _SAMPLED] / _SAMPLED,
        cost_of_their_points=loss[:, _SAMPLED] / _SAMPLED,
        we_need_at_most=needs[:, :1] <= _NEEDS,
        they_need_at_most=needs[:, 1:] <= _NEEDS,
        we_need_after_show=(needs[:, 0] - rows[:, SHOW])[:, None] < _NEEDS[:6],
        they_need_after_show=np.clip((needs[:, 1] - their_show) / 8, -1, 2),
        chance_now=_logit(up[:, 0]) / 2,
        worth_of_a_point=np.log(scale) + 4,
    )

    owner, slot = np.nonzero(choices(rows))
    hand = rows[owner, HAND]
    each = np.arange(len(owner))
    rank = hand[each, slot]
    rest = hand[each[:, None], _OTHER_SLOTS[slot]]
    tail = rows[owner, TAIL]
    count = rows[owner, COUNT]
    points = model.tail_points[tail, rank] + COUNT_POINTS[count, rank]
    tail = model.next_tail[tail, rank]
    count = count + VALUES[rank]
    need = needs[owner]
    belief = belief[owner]
    left = left[owner].astype(np.float32)

    # Their reply, for each rank, and the best answer that we then hold.
    follow = model.tail_points[tail] + COUNT_POINTS[count]
    reply = follow[:, :13]
    tails = model.next_tail[tail, :13].astype(np.intp) * 14
    counts = (count[:, None] + VALUES[:13]).astype(np.intp) * 14
    answer = np.zeros_like(reply)
    for card in rest.T[:, :, None]:
        pegs = model.tail_points.take(tails + card) + COUNT_POINTS.take(counts + card)
        np.maximum(answer, pegs, out=answer)

    def holds_one(wanted: Array) -> Array:
        chance: Array = 1 - (1 - np.minimum(np.einsum("or,or->o", belief, wanted), 1)) ** left
        return chance

    pegs_at_least = [holds_one(reply >= size) for size in _AT_LEAST[1:]]
    says_go = 1 - holds_one(reply >= 0)
    scoring = belief * (reply > 0)
    quiet = belief * (reply == 0)
    per_reply = pegs_at_least[0] / (scoring.sum(1) + 1e-6)
    at_risk = loss[owner[:, None], np.clip(reply, 0, 12)]
    risk = per_reply * np.einsum("or,or->o", scoring, at_risk)
    then = follow[each[:, None], rest]
    then = np.maximum(np.maximum(then[:, 0], then[:, 1]), then[:, 2])
    kept = _ONE_HOT[rest[:, 0]] + _ONE_HOT[rest[:, 1]] + _ONE_HOT[rest[:, 2]]
    points = np.minimum(points, 12)
    quiet_answer = np.einsum("or,or->o", quiet, answer) / (quiet.sum(1) + 1e-6)
    answer_wins = answer >= (need[:, 0] - points)[:, None]
    reply_blocks = (counts < 14 * 31) & _stuck(counts // 14, rest)
    options = columns(
        rank=_ONE_HOT[rank],
        count=_COUNTS[count],
        ranks_left=kept,
        cards_left=kept.sum(1) - 2,
        same_rank_left=kept[each, rank],
        same_rank_unseen=unseen[owner, rank] - 2,
        points=points / 2,
        worth_of_points=np.minimum(gain[owner, points] / 2, 4),
        risk=np.minimum(risk, 4),
        reply_pegs_at_least=3 * np.column_stack(pegs_at_least),
        reply_pegs_out=3 * holds_one(reply >= need[:, 1:]),
        they_say_go=says_go,
        we_play_on=says_go * (then >= 0),
        we_peg_playing_on=says_go * np.maximum(then, 0),
        answer_to_a_score=per_reply * np.einsum("or,or->o", scoring, answer),
        answer_to_a_quiet_reply=quiet_answer * (1 - says_go),
        answer_pegs_out=3 * np.einsum("or,or->o", scoring + quiet, answer_wins),
        reply_makes_us_say_go=np.einsum("or,or->o", scoring + quiet, reply_blocks),
    )
    return Options(
        Inputs(positions, options, owner),
        slot,
        scale[owner],
        gain[owner, points] - risk,
        _logit(up[owner, points]),
        points >= need[:, 0],
    )


def _stuck(counts: Array, rest: Array) -> Array:
    lowest = np.minimum(np.minimum(rest[:, 0], rest[:, 1]), rest[:, 2])
    stuck: Array = counts + VALUES[lowest][:, None] > 31
    return stuck


def merits(options: Options, outputs: Array) -> Array:
    """Return how good each choice is in units of `scale`, as [row, slot].

    Other slots are very low.
    """
    table = np.full((len(options.inputs.positions), 4), -1e9, np.float32)
    table[options.inputs.owner, options.slot] = options.points + outputs[:, 0] + 1e3 * options.wins
    return table


def weigh_plays(model: Model, rows: Array) -> Array:
    """Return the winning chance after each rank that may be played, indexed [row, rank]."""
    options = list_options(model, rows)
    outputs = model.pegging(options.inputs)
    owner = options.inputs.owner
    level = sigmoid(options.logit + outputs[:, 1])
    merit = (options.points + outputs[:, 0]) * options.scale

    # The net is taught the gaps between choices far more finely than their level. The gaps are
    # laid off from the choices' mean level, and bent at the ends to stay between 0 and 1.
    size = np.bincount(owner)
    chance = merit + (np.bincount(owner, level - merit) / size)[owner]
    edge = 0.002
    chance = edge * (np.logaddexp(0, chance / edge) - np.logaddexp(0, (chance - 1) / edge))
    chance = 0.9999 * chance + 1e-6 * np.tanh(merit) + 1e-5
    table = np.zeros((len(rows), NONE))
    table[owner, rows[owner, HAND.start + options.slot]] = np.where(options.wins, 1, chance)
    return table.round(10)
