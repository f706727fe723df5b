"""Play a game between a person and some bots, on the match referee.

The game is its seed and its moves. So resuming it and taking a move back are one thing: the moves
that stand are made again, and the bots start afresh and are reminded of their earlier requests.
"""

from collections.abc import Callable, Iterable
from contextlib import closing

import trio
from msgspec.structs import replace

from arena.analysis.games import DROPPED
from arena.config.config import YARDSTICK
from arena.errors import ArenaError, BadInput, ungrouped
from arena.narration.narrator import Moment, Narrator, Step
from arena.narration.words import YOU, short_names
from arena.sitting.coach import Coach, Debrief, call_champion
from arena.sitting.counting import NOTHING, judge_count, with_points_hidden
from arena.sitting.folder import OWN_SEAT, CurrentGame, SittingFolder
from arena.sitting.player import PersonsSeat, TakeBack
from arena.store.logfile import LogFile
from referee.cribbage.cards import Card, Move, in_order
from referee.cribbage.deal import IllegalMove
from referee.cribbage.deck import Deck
from referee.cribbage.events import Event
from referee.cribbage.game import Game
from referee.formats.faults import Paused
from referee.formats.log import FaultRecord, GameRecord
from referee.match.annotations import add_numbers
from referee.match.driver import Driver
from referee.match.engine import PlainEngine
from referee.match.player import PlayerState
from referee.match.randoms import Randoms
from referee.match.replay import Replay
from referee.match.rounds import Fixture
from referee.match.table import Table
from referee.processes.lineup import Lineup
from referee.processes.preparing import cannot_play, prepare
from referee.processes.programs import CannotStart
from referee.processes.sandbox import lacking_sandbox

SHOWS = Moment.HAND, Moment.CRIB


class Sitting:
    def __init__(self, folder: SittingFolder, format_card: Callable[[Card], str] = str) -> None:
        self.folder = folder
        self.rules = folder.rules
        self._format_card = format_card
        self.names = [YOU, *short_names([bot.name for bot in folder.record.bots], 12)]
        self._settings = folder.settings()
        others = [(bot.spec().kind, bot.name) for bot in folder.record.bots]
        self.coach = Coach(self.format_cards, against_champion=others == [("house", YARDSTICK)])
        self._restore()

    @property
    def game(self) -> CurrentGame:
        return self.folder.record.game

    @property
    def can_take_back(self) -> bool:
        return bool(self._own_moves) and not self.record

    def format_cards(self, cards: Iterable[Card]) -> str:
        return " ".join(map(self._format_card, cards))

    def debrief(self, record: GameRecord) -> Debrief:
        return self.coach.debrief(LogFile(self.folder.log), record, self.opening)

    def next_game(self) -> None:
        """Deal another game. One that is unfinished is dropped, but its moves are still rated."""
        if not self.record and (self._own_moves or self.game.first_choices or self.game.held):
            self.folder.add_dropped(self._dropped_game())
        self.folder.record.game = CurrentGame(self.game.number + 1)
        self.folder.save()
        self._restore()

    def note_hint(self) -> None:
        """Mark the next move as hinted, unless the person has chosen here before."""
        game = self.game
        request = self._table.request()
        if request not in (*game.first_choices, *game.hinted):
            game.hinted.append(request)
            self.folder.save()

    def _note_first_choice(self, move: Move) -> None:
        """Remember a move for the request that is due, which the person is taking back."""
        self.game.first_choices.setdefault(self._table.request(), " ".join(move))

    def _with_persons_notes(self, record: GameRecord) -> GameRecord:
        record.taken_back = self.game.taken_back
        record.first_choices = self.game.first_choices or None
        record.hinted = self.game.hinted or None
        return record

    def _dropped_game(self) -> GameRecord:
        table = self._table
        if self.game.held:
            self._note_first_choice(self.game.held)
        while forced := table.forced_move():
            table.move(forced)
        fault = None
        if table.game.winner is None:
            fault = FaultRecord(table.game.turn, DROPPED, request=table.request())
            table.forfeit(fault.seat)
        record = replace(table.record(), fault=fault)
        if self.game.numbers:
            add_numbers(record, self.game.numbers)
        return self._with_persons_notes(record)

    async def play(self, player: PersonsSeat) -> GameRecord:
        """Play the current game from where it stands. Raise `ArenaError` if a bot cannot start."""
        self._restore()
        player.begin(self.steps)
        with ungrouped():
            async with trio.open_nursery() as nursery:
                bots = self.folder.bots()
                to_check = [bot for bot in bots if bot.kind != "house"]
                if not self.record and (advice := lacking_sandbox(bots, self._settings)):
                    raise ArenaError(advice)
                if not self.record and (
                    problems := await prepare(nursery, to_check, self._settings)
                ):
                    raise ArenaError(cannot_play(problems))
                while not self.record:
                    try:
                        await self._play_on(nursery, player)
                    except TakeBack:
                        self._take_back()
                        player.begin(self.steps)
                    except Paused as pause:
                        raise ArenaError(str(pause)) from None
        await self._catch_up(player)
        return self.record

    def _restore(self) -> None:
        """Rebuild the game from what the folder holds."""
        rules = self.rules
        game = self.game
        sides = self.folder.sides
        key = self.folder.key
        seats = [sides[rules.side_of(seat)] for seat in range(rules.players)]
        self._table = table = Table(
            Game(rules, deck=Deck(rules, key, game.number)),
            Fixture(game.number, game.number, 0, seats),
            Randoms.of_pack(key, game.number, 0),
        )
        self.opening = table.game.view(OWN_SEAT)
        self._events: list[Event] = [table.game.deal.dealt]
        self._own_moves: list[tuple[int, int]] = []  # the moves and the events before each choice
        table.watch = self._events.extend
        for number, (cards, comment) in enumerate(game.moves):
            if table.game.turn == OWN_SEAT and not table.forced_move():
                self._own_moves.append((number, len(self._events)))
            try:
                table.move(cards.split(), comment)
            except IllegalMove as error:
                raise BadInput(f"{self.folder.path}: saved move {number + 1}: {error}") from None
        self.record = self.folder.finished_game()
        if self.record:
            self._events = Replay(rules, self.record).events()
        self._narrator = Narrator(rules, self.names, OWN_SEAT, self._format_card)
        self.steps: list[Step] = []  # that the person has been shown
        while len(self.steps) < min(max(game.seen, 1), len(self._events)):
            self._add(self._next_step())

    def _moves(self) -> list[tuple[str, str]]:
        game = self._table.game
        comments = self._table.comments
        return [
            (cards, comments.get(deal.number, {}).get(cards, ""))
            for deal in (*game.past, game.deal)
            for cards in map(" ".join, deal.moves)
        ]

    def _take_back(self) -> None:
        game = self.game
        moves, game.seen = self._own_moves[-1]
        taken_back, _ = game.moves[moves]
        game.moves = game.moves[:moves]
        game.held = ()
        game.taken_back += 1
        game.claims = {step: points for step, points in game.claims.items() if step < game.seen}
        self._restore()
        self._detach_numbers()
        self._note_first_choice(tuple(taken_back.split()))
        self.folder.save()

    def _detach_numbers(self) -> None:
        """Keep the numbers of moves that have been taken back in the totals alone."""
        game = self._table.game
        deals = (*game.past, game.deal)
        standing = {(deal.number, " ".join(move)) for deal in deals for move in deal.moves}
        self.game.numbers = [
            each if (each.deal, each.cards) in standing else each._replace(cards="")
            for each in self.game.numbers
        ]

    async def _play_on(self, nursery: trio.Nursery, player: PersonsSeat) -> None:
        """Play until the game is decided, and log it."""
        table = self._table
        own_seat, *bot_seats = ((name, seat) for seat, name in enumerate(table.fixture.seats))
        entrants = dict(zip(bot_seats, self.folder.bots(), strict=True))
        with closing(Lineup(nursery, entrants, self._settings)) as lineup:
            try:
                await lineup.start()
            except CannotStart as error:
                raise ArenaError(str(error)) from None
            players = {own_seat: PlayerState(), **lineup.player_at}
            driver = Driver(PlainEngine([table]), players, may_pause=bot_seats)
            driver.numbers[0] = self.game.numbers  # to which it adds
            for bot_seat in bot_seats if self.game.moves else ():
                driver.mark_restarted(bot_seat)
                table.results(bot_seat[1])  # the last process was told these
            for batch in driver.batches():
                if table.game.winner is None:
                    await self._catch_up(player)
                if batch.bot_seat == own_seat:
                    move = await self._choice(player)
                    self._own_moves.append((len(self.game.moves), len(self._events)))
                    driver.take_move(batch, move)
                else:
                    await lineup.ask(driver, batch)
            (record,) = driver.records
            self.folder.add_to_log(self._with_persons_notes(record))
            self.record = record
            await lineup.quit()

    async def _choice(self, player: PersonsSeat) -> Move:
        game = self.game
        view = self._table.game.view(OWN_SEAT)
        while True:
            is_held = game.held in view.legal_moves()
            move = game.held if is_held else in_order(await player.choose(view))
            if not self.folder.record.coach:
                break
            verdict = await call_champion(self.coach.objection_to, view, move)
            if not verdict:
                break
            game.held = move
            self.folder.save()
            if await player.keeps(verdict):
                break
            self._note_first_choice(move)
            game.held = ()
            game.taken_back += 1
            self.folder.save()
        game.held = ()
        return move

    def _next_step(self) -> Step:
        fault = self.record.fault if self.record else None
        return self._narrator.tell(self._events[len(self.steps)], fault)

    def _add(self, step: Step) -> None:
        if (claimed := self.game.claims.get(len(self.steps))) is not None:
            step.comment = judge_count(step, claimed)
        self.steps.append(step)

    async def _catch_up(self, player: PersonsSeat) -> None:
        """Show the person what has happened, stopping at each show, and keep their place."""
        game = self.game
        if not self.record:
            game.moves = self._moves()
        while len(self.steps) < len(self._events):
            before = self.steps[-1]
            step = self._next_step()
            if before.kind in SHOWS or step.kind in SHOWS:
                self.folder.save()
                await player.pause(before_show=before.kind not in SHOWS)
            if self.folder.record.counts and step.kind in SHOWS and step.seat == OWN_SEAT:
                cards = self.format_cards(step.cards)
                starter = self.format_cards([step.starter or ""])
                words = f"Your {step.kind} is {cards}, with the starter {starter}."
                claimed = await player.count(with_points_hidden(step, before, words))
                game.claims[len(self.steps)] = 0 if claimed == NOTHING else claimed
            self._add(step)
            game.seen = len(self.steps)
            await player.see(step)
        self.folder.save()
