"""Judge the decisions of logged games."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from functools import partial
from hashlib import blake2b
from itertools import pairwise
from typing import NamedTuple

from msgspec.structs import replace

from arena.analysis.champion import winning_chance
from arena.analysis.cost_cache import CostCache
from arena.analysis.habits import is_endgame, part_of
from arena.analysis.judge import Judgement, glance, sampled
from arena.analysis.totals import JudgedGame, stage_of
from arena.config.config import YARDSTICK
from arena.errors import BadInput
from arena.parallel import map_on_cores
from arena.store.logfile import LogFile
from bots.house import house_version
from bots.kit import parse_request
from referee.cribbage.cards import in_order, parse_cards
from referee.cribbage.view import Phase
from referee.fast import logged_decisions
from referee.formats.log import GameRecord, Header, LogError, encode, read_deals

DROPPED = "dropped"  # the kind of fault that ends a game which a person left for a new one
_MOST_DEPARTURES = 0.1  # the share of its moves in which an opponent may differ from champion
_LAST_LUCK = 12  # holes to go, within which a deal's luck is left out
_METHOD = 3  # raise it whenever `judge_game` would give other figures


class BotGame(NamedTuple):
    """A game, with the bot whose decisions are wanted."""

    bot: str
    log: LogFile
    record: GameRecord
    seat: int | None = None  # to leave out a partner's


def was_dropped(record: GameRecord) -> bool:
    return bool(record.fault and record.fault.kind == DROPPED)


def meets_champion(header: Header, bot: str) -> bool:
    """Return whether a log says that a bot's only opponent is champion."""
    if header.rules.players != 2:
        return False
    opponent = header.bots[1 - header.bots.index(bot)]
    version = (header.versions or {}).get(opponent, "")
    return opponent == YARDSTICK or version.startswith(f"{YARDSTICK}-")


def plays_as_champion(departures: int, moves: int) -> bool:
    return departures <= _MOST_DEPARTURES * moves + 2


class GameDecisions:
    """One bot's decisions in a game, by champion's quick figures. Raises `LogError`."""

    def __init__(self, game: BotGame) -> None:
        bot, log, record, seat = game
        header = log.header
        self._rules = header.rules
        self._record = record
        self.every = logged_decisions(header.rules, record)  # of all seats
        self.opponents: list[Judgement] = []  # if the log names champion as the opponent
        if meets_champion(header, bot):
            theirs = (each for each in self.every if record.seats[each[0].seat] != bot)
            self.opponents = [
                glance(view, move, False, line) for view, line, move in theirs if move
            ]
        self.opponents_departures = sum(each.departs for each in self.opponents)
        is_true = plays_as_champion(self.opponents_departures, len(self.opponents))
        self._against_champion = meets_champion(header, bot) and is_true
        deals = read_deals(record)
        self._own = []
        for view, request, move in self.every:
            is_own = record.seats[view.seat] == bot and seat in (None, view.seat)
            if is_own and (move or not was_dropped(record)):
                judgement = glance(view, move, self._against_champion, request)
                comments = deals[view.deal - 1].comments or {}
                self._own.append(replace(judgement, comment=comments.get(" ".join(move), "")))
        self._bot = bot

    def as_played(self) -> list[Judgement]:
        return [each for each in self._own if not each.is_forfeit]

    def taken_back(self) -> Iterator[Judgement]:
        """Yield each first choice that a person took back, alone or along with an earlier move."""
        record = self._record
        for request, cards in (record.first_choices or {}).items():
            where = f"game {record.game}: in `first_choices`"
            try:
                view = parse_request(request, self._rules.target).view
                move = in_order(parse_cards(cards))
            except ValueError as error:
                raise LogError(f"{where}: {error}") from None
            if move not in view.legal_moves():
                raise LogError(f"{where}: {cards} is not a legal move")
            if record.seats[view.seat] == self._bot:
                yield glance(view, move, self._against_champion, request)

    def as_first_chosen(self) -> list[Judgement]:
        """Return the decisions that count for totals, with any forfeit."""
        taken_back = self._record.first_choices or {}
        return [*(each for each in self._own if each.request not in taken_back), *self.taken_back()]


def _levelling_luck(judgements: Sequence[Judgement], result: Sequence[float]) -> float:
    """Add up each deal's luck, counted as positive when it favoured the side that was behind.

    Luck is the change in winning chance over a deal, less what the seat's own moves gave away. The
    `result` is a 1 or a 0, or nothing if the game was cut short.
    """
    given_away: dict[int, float] = defaultdict(float)
    for each in judgements:
        given_away[each.view.deal] += each.counted_cost
    openings = [each.view for each in judgements if each.view.phase is Phase.THROW]
    chances = [*map(winning_chance, openings), *result]
    total = 0.0
    for opening, (before, after) in zip(openings, pairwise(chances), strict=False):
        if opening.rules.target - max(opening.scores) > _LAST_LUCK:
            weight = 0.6 if is_endgame(opening) else 1  # since less of the game is then left
            total += weight * (1 - 2 * before) * (after - before + given_away[opening.deal])
    return total


def judge_game(game: BotGame, share: float = 1) -> JudgedGame:
    """Judge a bot's decisions, and roll out a `share` of those that depart from champion's."""
    bot, log, record, _ = game
    try:
        decisions = GameDecisions(game)
        chosen = decisions.as_first_chosen()
    except LogError as error:
        raise BadInput(f"{log.path}: {error}") from None
    hinted = set(record.hinted or ())
    unhinted = [each for each in chosen if each.request not in hinted]
    unhinted = [sampled(each, share) if each.departs else each for each in unhinted]
    is_aided = bool(record.taken_back or hinted)
    has_luck = bool(decisions.opponents) and not is_aided
    result = [] if record.fault else [float(record.seats[record.winner] == bot)]
    return JudgedGame(
        bot=bot,
        number=record.game,
        departures=[each for each in unhinted if each.departs],
        decisions=Counter(part_of(each.view) for each in chosen),
        unhinted=Counter(part_of(each.view) for each in unhinted),
        deals=len({each.view.deal for each in chosen}),
        stop=stage_of(decisions.every[-1][0]) if record.fault else None,
        is_forfeited=any(each.is_forfeit for each in chosen),
        is_aided=is_aided,
        unknown_take_backs=0 if record.first_choices else record.taken_back,
        levelling_luck=_levelling_luck(unhinted, result) if has_luck else 0,
        opponents_moves=len(decisions.opponents),
        opponents_departures=decisions.opponents_departures,
    )


def _key_of(game: BotGame) -> bytes:
    bot, log, record, seat = game
    about = log.header.rules.target, bot, seat, meets_champion(log.header, bot)
    facts = _METHOD, house_version(YARDSTICK), about, replace(record, time=None)
    return blake2b(encode(facts), digest_size=16).digest()


def judge_games(
    games: Iterable[BotGame],
    advance: Callable[[int], None] = lambda games: None,
    jobs: int | None = None,
    share: float = 1,
) -> list[JudgedGame]:
    """Judge the games that were played. Those that are judged in full are kept in the cache."""
    games = [game for game in games if not game.record.conceded]
    judged = []
    with closing(CostCache(is_usable=share == 1)) as cache:
        keys = list(map(_key_of, games))
        known = list(map(cache.get, keys))
        missing = (game for game, found in zip(games, known, strict=True) if not found)
        with closing(map_on_cores(partial(judge_game, share=share), missing, jobs)) as worked_out:
            for game, key, found in zip(games, keys, known, strict=True):
                if not found:
                    found = next(worked_out)
                    cache.put(key, found)
                log = game.log
                round_key = log.header.cards or str(log.path), game.record.round
                judged.append(replace(found, log=str(log.path), round=round_key))
                advance(1)
    return judged
