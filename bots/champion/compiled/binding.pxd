# What `champion.h` declares, and what `binding.pyx` gives to other compiled modules.

from libc.stdint cimport uint8_t

from referee.fast.cards cimport Cards
from referee.fast.game cimport Game

cdef extern from "bots/champion/compiled/champion.h":
    ctypedef struct Net:
        int outputs
        const void* of_position
        const void* of_option
        const void* bias1
        const void* middle
        const void* bias2
        const void* last
        const void* bias3

    ctypedef struct Model:
        const void* show
        const void* next_tail
        const void* tail_points
        const void* count_points
        const void* last_points
        const void* cribs
        const void* crib_shift
        const void* crib_mean
        const void* any_crib_mean
        const void* hand_mean
        const void* keep_odds
        const void* likely_show
        const void* before_crib_too
        const void* after_show
        const void* before_their_show[2]
        Net pegging, forecast

    ctypedef struct Habits:
        double noise, rare
        double[4] unlikely
        const void* tops
        const void* keeping
        const void* first_card
        const void* by_points
        const void* by_count
        const void* by_tail
        const void* by_count_held
        const void* by_top_held
        const void* with_rank
        const void* ranks

    ctypedef struct Race:
        const void* finishing
        const void* lasting

    ctypedef struct MultiplayerModel:
        double slope, offset
        const void* thrown_worth
        const void* by_rank
        const void* by_points
        Race from_show, from_play, with_better_crib
        Net pegging, throwing

    ctypedef struct Champion:
        Model model
        Habits habits
        MultiplayerModel[2] multiplayer
        void* throws
        void* searches

    ctypedef struct SeatView:
        int players, target, seat, dealer
        int[4] scores
        Cards hand, thrown
        int starter, events
        uint8_t[46] history

    ctypedef struct Judgement:
        int size
        Cards[15] moves
        double[15] chances

    ctypedef struct Lesson:
        Cards[4] moves
        int size
        float scale
        float[4] estimates

    bint describe_lesson(const Champion* champion, const SeatView* view, Lesson* lesson)
    bint judge(Champion* champion, const SeatView* view, Judgement* found) nogil
    Cards best_move(Champion* champion, const SeatView* view)
    void forecast_throws(Champion* champion, const SeatView* view, float[15][5] figures)
    bint keep_work(Champion* champion)
    void drop_work(Champion* champion)


cdef class CompiledChampion:
    cdef Champion champion
    cdef list tables  # which C points into
    cdef object multiplayer  # gives the model for a table size
    cdef bint[5] has_tables  # by the number of players

    cdef const void* keep(self, table) except NULL
    cdef int load_net(self, Net* net, dict layers) except -1
    cdef int load_model(self, Model* model, dict tables) except -1
    cdef int load_habits(self, Habits* habits, dict tables) except -1
    cdef int load_race(self, Race* race, tables) except -1
    cdef Champion* ready_for(self, int players) except NULL
    cdef int ready_to_roll_out(self, int players) except -1
    cdef Cards move_for(self, const SeatView* seen) noexcept
    cdef bint describe(self, const SeatView* seen, Lesson* lesson) noexcept


cdef Cards ordered_set(object names) noexcept
cdef int read_usual_view(SeatView* seen, object view) except -1
cdef void view_of(SeatView* seen, const Game* game) noexcept
cdef Cards played_by(const SeatView* seen, int seat) noexcept
