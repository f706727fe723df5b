"""Decide who is asked next, and what their replies and faults do, with no I/O.

A caller takes each of `batches()` to the bot in its seat, and brings back the replies. One bot in
one seat is asked at a time, so a job uses one core and no bot thinks against another's clock.

They are visited in a fixed order, and a game makes one move at a visit, whether that move is chosen
or forced. So the batch that a game joins follows from its public history alone.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from itertools import zip_longest

from msgspec import UNSET, Struct

from referee.cribbage.cards import Move, in_order
from referee.cribbage.deal import IllegalMove
from referee.formats.faults import Crash, Fault, Malformed, Paused
from referee.formats.log import FaultRecord, GameRecord, RestartRecord
from referee.formats.protocol import as_text, batch_lines
from referee.formats.replies import Replies, parse_numbers, parse_reply, pause_reason
from referee.formats.text import excerpt
from referee.match.annotations import ReplyNumbers, add_numbers, fit_comments
from referee.match.engine import Engine
from referee.match.player import PlayerState
from referee.match.rounds import BotSeat
from referee.match.streaks import FaultStreaks


class Batch(Struct, frozen=True, gc=False):
    bot_seat: BotSeat
    games: list[int]  # a reply is due for each, in order
    requests: str
    results: str = ""  # lines that go first, and take no reply
    reminder: bool = False  # these were answered before, by a process that has been replaced


class Driver:
    def __init__(
        self,
        engine: Engine,
        player_at: Mapping[BotSeat, PlayerState],
        streaks: FaultStreaks | None = None,
        may_pause: Container[BotSeat] = (),
    ) -> None:
        """Set up the games.

        A `pause` from a bot that `may_pause` raises `Paused`. From any other it is a fault.
        """
        self._may_pause = may_pause
        self.numbers: dict[int, list[ReplyNumbers]] = {}  # by game, until it is recorded
        self.records: list[GameRecord] = []  # of the games that are over, in order and with no gap
        self.faults: dict[int, Fault] = {}  # by the game that each has cost
        self._engine = engine
        self._player_at = player_at
        self._streaks = streaks or FaultStreaks(len(engine) + 1)
        self._fault_records: dict[int, FaultRecord] = {}
        self._restarts: dict[int, list[RestartRecord]] = {}
        self._failures = 0
        self._to_resend: dict[BotSeat, set[int]] = defaultdict(set)  # games new to its process
        self._ask_alone: dict[BotSeat, set[int]] = defaultdict(set)  # games to be asked alone
        self._ask_again: set[int] = set()  # games of the last batch, that a crash left open
        self._horizon = len(engine)  # the games from here on wait
        self._stride = 1

    def batches(self) -> Iterator[Batch]:
        """Yield batches until every game is over, or a bot has forfeited the rest of the match."""
        while self._games_go_on():
            for bot_seat in self._player_at:
                if waiting := self._engine.turns(bot_seat, self._horizon):
                    yield from self._ask(bot_seat, waiting)
        for bot_seat in self._player_at:
            yield from self._last_results(bot_seat)
        self.stop()

    def stop(self) -> None:
        """Complete the records of the games that are over, since no more will be played."""
        self._record_finished()
        self._record_restarts()

    def take_replies(self, batch: Batch, replies: Replies, stderr: Callable[[], str] = str) -> bool:
        """Make the moves. Return False if the process has failed and must be replaced."""
        done = len(replies.lines) if batch.reminder else self._make_moves(batch, replies, stderr)
        player = self._player_at[batch.bot_seat]
        player.has_answered |= done > 0
        if not (fault := replies.fault):
            player.answered(replies)
        elif done < len(batch.games):
            fault.stderr = fault.stderr or stderr()
            self._process_failed(batch, done, fault, replies.comments.get(done, ""))
        player.has_answered &= not fault
        return not fault

    def _make_moves(self, batch: Batch, replies: Replies, stderr: Callable[[], str]) -> int:
        """Make the replies' moves, and return how many were used.

        A malformed one becomes their fault.

        It ends the batch, since later lines may be out of step. But a stateless bot's lines have
        been matched to their requests, so there it costs only its own game.
        """
        engine = self._engine
        games = batch.games
        lines = replies.lines
        ready = self._player_at[batch.bot_seat].ready
        needs_token = ready.tables > 1
        if replies.seconds and not replies.fault:
            engine.charge(games, batch.bot_seat[1], replies.seconds / len(games))
        done = 0
        while (done := engine.apply_simple_replies(games, replies, done, needs_token)) < len(lines):
            try:
                self._make_move(batch, replies, done, needs_token)
            except IllegalMove as error:
                fault = Fault(error.reason, str(error), lines[done], stderr())
                self._forfeit(batch, done, fault, replies.comments.get(done, ""))
            except Fault as fault:
                if fault.reason is Malformed.PAUSE and batch.bot_seat in self._may_pause:
                    raise Paused(batch.bot_seat[0], pause_reason(lines[done])) from None
                if not ready.stateless:
                    replies.fault = fault
                    break
                fault.stderr = stderr()
                replies.fault = replies.fault or fault
                self._note_restart(games[done], batch.bot_seat[1], fault)
                self._forfeit(batch, done, fault, replies.comments.get(done, ""))
            done += 1
        return done

    def _make_move(self, batch: Batch, replies: Replies, index: int, needs_token: bool) -> None:
        """Parse a reply and make its move. Its numbers count even if it is at fault."""
        game = batch.games[index]
        line = replies.lines[index]
        numbers = parse_numbers(line)
        deal = re.findall(r" deal=(\d+)", self._engine.requests([game])) if numbers else []
        made = ""
        try:
            cards = parse_reply(line, *self._engine.expected(game), needs_token)
            self._engine.move(game, cards, replies.comments.get(index, ""))
            made = " ".join(in_order(cards))
        finally:
            if numbers:
                reply = ReplyNumbers(batch.bot_seat[1], int(deal[0]), made, numbers)
                self.numbers.setdefault(game, []).append(reply)

    def mark_restarted(self, bot_seat: BotSeat) -> None:
        """Arrange to resend earlier requests to a new process, unless the bot is stateless."""
        if not self._player_at[bot_seat].ready.stateless:
            self._to_resend[bot_seat].update(range(len(self._engine)))

    def take_move(self, batch: Batch, cards: Move) -> None:
        """Make a person's move, which comes as cards, or raise `IllegalMove`."""
        (game,) = batch.games
        self._engine.move(game, cards, "")

    def _games_go_on(self) -> bool:
        """Record what has ended, and look further once the games within the horizon have."""
        if (first := self._engine.first_unfinished()) > len(self.records):
            self._record_finished()
        if first >= self._horizon:
            self._look_ahead(2 * self._stride)
        return first < len(self._engine) and not self._streaks.out

    def _record_finished(self) -> None:
        first = self._engine.first_unfinished()
        while len(self.records) < first and not self._streaks.out:
            game = len(self.records)
            record = self._engine.record(game)
            record.fault = self._fault_records.get(game)
            if numbers := self.numbers.pop(game, None):
                add_numbers(record, numbers)
            fit_comments(record)
            self._streaks.add(record)
            self.records.append(record)

    def _record_restarts(self) -> None:
        for game, causes in self._restarts.items():
            if game < len(self.records):
                seats = [cause.seat for cause in causes]
                record = self.records[game]
                record.restarts = [seats.count(seat) for seat in range(len(record.seats))]
                record.restart_causes = causes

    def _look_ahead(self, packs: int) -> None:
        """Play only this many packs of cards, counted from the earliest unfinished game.

        Faults count in schedule order. So a bot that has stopped answering reaches `max_faults`
        after about that many time-outs, and not after one for every table.
        """
        self._stride = packs
        games_a_pack = self._engine.rules.sides
        self._horizon = (self._engine.first_unfinished() // games_a_pack + packs) * games_a_pack

    def _ask(self, bot_seat: BotSeat, waiting: list[int]) -> Iterator[Batch]:
        ask_alone = self._ask_alone[bot_seat]
        to_resend = self._to_resend[bot_seat]
        while waiting and not self._streaks.out:
            if alone := ask_alone and ask_alone.intersection(waiting):
                games = [min(alone)]
            else:
                games = waiting[: self._player_at[bot_seat].batch_size]
            failures = self._failures
            if to_resend:
                yield from self._resend(bot_seat, games)
            if self._failures > failures:
                waiting = [g for g in waiting if g not in self.faults and g < self._horizon]
                continue
            ask_alone.discard(games[0])
            yield Batch(bot_seat, games, self._engine.requests(games), self._results(bot_seat))
            if games == waiting and self._failures == failures:
                return
            answered = set(games) - ask_alone - self._ask_again
            self._ask_again.clear()
            waiting = [game for game in waiting if game not in answered and game < self._horizon]

    def _resend(self, bot_seat: BotSeat, games: Sequence[int]) -> Iterator[Batch]:
        """Send a new process the seat's earlier requests in these games, until it fails."""
        to_resend = self._to_resend[bot_seat]
        failures = self._failures
        earlier = {
            g: self._engine.earlier_requests(g, bot_seat[1]) for g in games if g in to_resend
        }
        for step in zip_longest(*earlier.values()):
            lines = {game: line for game, line in zip(earlier, step, strict=True) if line}
            requests = as_text(batch_lines(list(lines.values())))
            yield Batch(bot_seat, list(lines), requests, reminder=True)
            if self._failures > failures:
                return
        to_resend.difference_update(games)

    def _results(self, bot_seat: BotSeat) -> str:
        """Return the `result` lines that are due.

        None is sent twice, or before its game's requests.
        """
        if not self._player_at[bot_seat].ready.results:
            return ""
        to_resend = self._to_resend[bot_seat]
        games = [game for game in self._engine.unreported(bot_seat) if game not in to_resend]
        return self._engine.results(games, bot_seat[1])

    def _last_results(self, bot_seat: BotSeat) -> Iterator[Batch]:
        player = self._player_at[bot_seat]
        failures = self._failures
        if player.ready.results and not self._streaks.out:
            unreported = self._engine.unreported(bot_seat)
            size = player.batch_size
            for start in range(0, len(unreported), size):
                if self._failures == failures:
                    yield from self._resend(bot_seat, unreported[start : start + size])
        if results := self._results(bot_seat):
            yield Batch(bot_seat, [], "", results)

    def _process_failed(self, batch: Batch, done: int, fault: Fault, comment: str) -> None:
        """Forfeit the game if its request was alone, and otherwise ask the open ones one at a time.

        But a stateless bot that crashes may only have worn out, so a fresh process is tried first.
        """
        open_games = batch.games[done:]
        bot_seat = batch.bot_seat
        _, seat = bot_seat
        self._failures += 1
        self.mark_restarted(bot_seat)
        if fault.reason not in (Crash.NO_RESTART, Crash.NEVER_RESTARTS):
            self._note_restart(open_games[0], seat, fault)
        player = self._player_at[bot_seat]
        is_worn_out = isinstance(fault.reason, Crash) and player.has_answered
        if is_worn_out and player.ready.stateless:
            self._ask_again.update(open_games)
        elif len(open_games) > 1:
            self._ask_alone[bot_seat].update(open_games)
            player.failed(len(open_games))
        elif open_games[0] >= len(self.records):  # or it is over, and was only being retold
            self._forfeit(batch, done, fault, comment)
            self._engine.results(open_games, seat)  # the next process never hears of this game
            self._look_ahead(1)

    def _note_restart(self, game: int, seat: int, fault: Fault) -> None:
        cause = RestartRecord(seat, fault.kind, fault.detail, fault.stderr)
        self._restarts.setdefault(game, []).append(cause)

    def _forfeit(self, batch: Batch, index: int, fault: Fault, comment: str) -> None:
        game = batch.games[index]
        (_, seat) = batch.bot_seat
        request = batch.requests.split("\n")[index]
        reply = fault.reply and excerpt(fault.reply)
        out = fault.reason is Crash.NEVER_RESTARTS
        self._engine.forfeit(game, seat)
        self.faults[game] = fault
        self._fault_records[game] = FaultRecord(
            seat, fault.kind, fault.detail, request, reply, fault.stderr, out, comment or UNSET
        )
        self._record_finished()
