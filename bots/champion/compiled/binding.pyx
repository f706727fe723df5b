"""Python's way into the compiled champion. Whatever it is given is checked here, and not in C."""

from bots.champion.compiled.tables import habit_tables, model_tables, multiplayer_tables
from referee.cribbage import CountReset, Phase, Played, SaidGo

from libc.stdint cimport uintptr_t
from libc.string cimport memcpy, memset

from bots.kit._views cimport read_request
from referee.fast.cards cimport (
    NO_CARD, Card, Cards, card_of, names_of, only, read_cards, size_of, value,
)
from referee.fast.game cimport GO, MAX_HISTORY, RESET, Deal, Game
from referee.fast.scoring cimport MAX_COUNT, playable

cdef object THROWING = Phase.THROW, PLAYING = Phase.PLAY

cdef struct Question:
    SeatView seen
    bint is_usual
    Judgement found


cdef int number_below(object number, int limit) noexcept:
    """Gives -1 for anything but a whole number from 0 up to the limit."""
    return number if type(number) is int and 0 <= number < limit else -1


cdef Cards ordered_set(object names) noexcept:
    """Empty unless these are up to six cards, in order."""
    cdef Card[6] cards
    cdef Cards found = 0
    for index in range(read_cards(names, cards, 6)):
        if only(cards[index]) <= found:
            return 0
        found |= only(cards[index])
    return found


cdef bint read_play(SeatView* seen, object view) except -1:
    """Add what the play has shown, and say whether it all fits together."""
    cdef Card[16] pile
    cdef Card[16] given_pile
    cdef int[4] played = [0, 0, 0, 0]
    cdef int seat, what, count = 0, pile_size = 0
    seen.thrown, seen.starter = ordered_set(view.thrown), card_of(view.starter)
    if seen.starter == NO_CARD or size_of(seen.thrown) != (2 if seen.players == 2 else 1):
        return False
    cdef Cards cards = seen.hand | seen.thrown | only(seen.starter)
    for event in view.history:
        if type(event) is CountReset:
            seat, what, count, pile_size = 0, RESET, 0, 0
        elif type(event) is SaidGo:
            seat, what = number_below(event.seat, seen.players), GO
        elif type(event) is Played:
            seat, what = number_below(event.seat, seen.players), card_of(event.card)
        else:
            return False
        if seat < 0 or what == NO_CARD or seen.events == MAX_HISTORY:
            return False
        if what < GO:
            count += value(what)
            played[seat] += 1
            if count > MAX_COUNT or played[seat] > 4:
                return False
            cards |= only(what)
            pile[pile_size] = what
            pile_size += 1
        seen.history[seen.events] = 64 * seat + what
        seen.events += 1

    if read_cards(view.pile, given_pile, 16) != pile_size or view.count != count:
        return False
    for index in range(pile_size):
        if pile[index] != given_pile[index]:
            return False
    cdef int others = played[0] + played[1] + played[2] + played[3] - played[seen.seat]
    cdef Cards legal = playable(seen.hand, count)
    return (
        size_of(seen.hand) + played[seen.seat] == 4
        and size_of(cards) == 5 + size_of(seen.thrown) + others
        and (others > 0 or played[seen.seat] == 0)
        and legal != 0
        and ordered_set(view.legal) == legal
    )


cdef bint read_view(SeatView* seen, object view) except -1:
    """Say whether the view is a usual one, of a seat on turn. Only such a one may go to C."""
    rules, scores = view.rules, view.scores
    memset(seen, 0, sizeof(SeatView))
    seen.players, seen.target = number_below(rules.players, 5), number_below(rules.target, 1 << 14)
    if seen.players < 2 or len(scores) != seen.players or view.turn != view.seat:
        return False
    for seat in range(seen.players):
        seen.scores[seat] = number_below(scores[seat], seen.target)
        if seen.scores[seat] < 0:
            return False
    seen.seat = number_below(view.seat, seen.players)
    seen.dealer = number_below(view.dealer, seen.players)
    seen.hand = ordered_set(view.hand)
    if seen.seat < 0 or seen.dealer < 0:
        return False
    if view.phase is THROWING:
        return size_of(seen.hand) == (6 if seen.players == 2 else 5)
    return view.phase is PLAYING and read_play(seen, view)


cdef int read_usual_view(SeatView* seen, object view) except -1:
    if not read_view(seen, view):
        raise ValueError(f"no game leads to this view: {view!r}")
    return 0


cdef void view_of(SeatView* seen, const Game* game) noexcept:
    """Fill in what the seat on turn knows of a game."""
    seen.players, seen.target = game.players, game.target
    seen.seat, seen.dealer = game.turn, game.deal.dealer
    for seat in range(4):
        seen.scores[seat] = game.scores[seat]
    seen.hand, seen.thrown = game.hands[game.turn], game.deal.thrown[game.turn]
    seen.starter, seen.events = game.deal.cards.starter, game.deal.events
    memcpy(seen.history, game.deal.history, MAX_HISTORY)


cdef dict by_move(const Judgement* found):
    chances = {}
    for each in range(found.size):
        chances[names_of(found.moves[each])] = found.chances[each]
    return chances


cdef Cards played_by(const SeatView* seen, int seat) noexcept:
    cdef Cards cards = 0
    for event in range(seen.events):
        if seen.history[event] // 64 == seat and seen.history[event] % 64 < GO:
            cards |= only(seen.history[event] % 64)
    return cards


cdef class CompiledChampion:
    """The compiled champion, with the tables of the plain models that it is given."""

    def __init__(self, habits, multiplayer):
        self.tables, self.multiplayer = [], multiplayer
        self.load_model(&self.champion.model, model_tables(habits))
        self.load_habits(&self.champion.habits, habit_tables(habits))
        self.has_tables[2] = True

    def __dealloc__(self):
        drop_work(&self.champion)

    cdef const void* keep(self, table) except NULL:
        self.tables.append(table)
        return <const void*> <uintptr_t> table.ctypes.data

    cdef int load_net(self, Net* net, dict layers) except -1:
        net.outputs = layers["outputs"]
        net.of_position = self.keep(layers["of_position"])
        net.of_option = self.keep(layers["of_option"])
        net.bias1 = self.keep(layers["bias1"])
        net.middle = self.keep(layers["middle"])
        net.bias2 = self.keep(layers["bias2"])
        net.last = self.keep(layers["last"])
        net.bias3 = self.keep(layers["bias3"])
        return 0

    cdef int load_model(self, Model* model, dict tables) except -1:
        model.show = self.keep(tables["show"])
        model.next_tail = self.keep(tables["next_tail"])
        model.tail_points = self.keep(tables["tail_points"])
        model.count_points = self.keep(tables["count_points"])
        model.last_points = self.keep(tables["last_points"])
        model.cribs = self.keep(tables["cribs"])
        model.crib_shift = self.keep(tables["crib_shift"])
        model.crib_mean = self.keep(tables["crib_mean"])
        model.any_crib_mean = self.keep(tables["any_crib_mean"])
        model.hand_mean = self.keep(tables["hand_mean"])
        model.keep_odds = self.keep(tables["keep_odds"])
        model.likely_show = self.keep(tables["likely_show"])
        model.before_their_show[0] = self.keep(tables["as_pone"])
        model.before_their_show[1] = self.keep(tables["as_dealer"])
        model.before_crib_too = self.keep(tables["before_crib_too"])
        model.after_show = self.keep(tables["after_show"])
        self.load_net(&model.pegging, tables["pegging"])
        self.load_net(&model.forecast, tables["forecast"])
        return 0

    cdef int load_habits(self, Habits* habits, dict tables) except -1:
        habits.noise = tables["noise"]
        habits.rare = tables["rare"]
        for left in range(4):
            habits.unlikely[left] = tables["unlikely"][left]
        habits.tops = self.keep(tables["tops"])
        habits.keeping = self.keep(tables["keeping"])
        habits.first_card = self.keep(tables["first_card"])
        habits.by_points = self.keep(tables["by_points"])
        habits.by_count = self.keep(tables["by_count"])
        habits.by_tail = self.keep(tables["by_tail"])
        habits.by_count_held = self.keep(tables["by_count_held"])
        habits.by_top_held = self.keep(tables["by_top_held"])
        habits.with_rank = self.keep(tables["with_rank"])
        habits.ranks = self.keep(tables["ranks"])
        return 0

    cdef int load_race(self, Race* race, tables) except -1:
        race.finishing = self.keep(tables[0])
        race.lasting = self.keep(tables[1])
        return 0

    cdef Champion* ready_for(self, int players) except NULL:
        """The champion, with the tables for so many players loaded."""
        cdef MultiplayerModel* model
        if not self.has_tables[2]:
            raise ValueError("the compiled has been given no tables")
        if not self.has_tables[players]:
            model = &self.champion.multiplayer[players - 3]
            tables = multiplayer_tables(self.multiplayer(players), players)
            model.slope, model.offset = tables["honesty"]
            model.thrown_worth = self.keep(tables["thrown_worth"])
            model.by_rank = self.keep(tables["by_rank"])
            model.by_points = self.keep(tables["by_points"])
            self.load_race(&model.from_show, tables["from_show"])
            self.load_race(&model.from_play, tables["from_play"])
            self.load_race(&model.with_better_crib, tables["with_better_crib"])
            self.load_net(&model.pegging, tables["pegging"])
            self.load_net(&model.throwing, tables["throwing"])
            self.has_tables[players] = True
        return &self.champion

    cdef int ready_to_roll_out(self, int players) except -1:
        if not keep_work(self.ready_for(players)):
            raise MemoryError
        return 0

    cdef Cards move_for(self, const SeatView* seen) noexcept:
        """The best move, once it is ready for the view's number of players."""
        return best_move(&self.champion, seen)

    cdef bint describe(self, const SeatView* seen, Lesson* lesson) noexcept:
        return describe_lesson(&self.champion, seen, lesson)

    def judge(self, tuple views not None):
        """Mirror `judge.judge`, or return None for a view that it cannot judge.

        Other threads run meanwhile, so it leaves alone the work that is kept for roll-outs.
        """
        cdef Py_ssize_t size = len(views), index
        cdef bytearray room = bytearray(size * sizeof(Question))
        cdef Question* questions = <Question*> <char*> room
        cdef Question* each
        for index in range(size):
            each = &questions[index]
            each.is_usual = read_view(&each.seen, views[index])
            if each.is_usual:
                self.ready_for(each.seen.players)
        cdef Champion champion = self.champion
        champion.throws = NULL
        champion.searches = NULL
        with nogil:
            for index in range(size):
                each = &questions[index]
                each.is_usual = each.is_usual and judge(&champion, &each.seen, &each.found)
        judged = []
        for index in range(size):
            judged.append(by_move(&questions[index].found) if questions[index].is_usual else None)
        return judged

    def forecast(self, view):
        """Mirror `judge.throw_figures` for one view, by throw, or return None for an odd one."""
        cdef SeatView seen
        cdef float[15][5] figures
        if not read_view(&seen, view) or seen.players != 2 or seen.thrown:
            return None
        forecast_throws(self.ready_for(2), &seen, figures)
        return figures

    def best_move(self, view):
        """The move that `judge` puts first, or None."""
        cdef SeatView seen
        if not read_view(&seen, view):
            return None
        return names_of(best_move(self.ready_for(seen.players), &seen)) or None

    def answer(self, bint playing, line, target):
        """The best move for a request as the referee writes it, or None for any other."""
        cdef Game game
        cdef Deal deal
        cdef SeatView seen
        if not read_request(&game, &deal, playing, line, target):
            return None
        view_of(&seen, &game)
        if 0 < deal.played == size_of(played_by(&seen, seen.seat)):  # no other seat has had a turn
            return None
        return names_of(best_move(self.ready_for(seen.players), &seen)) or None
