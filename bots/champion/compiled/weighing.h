/* What the ways of weighing moves have in common. */

#ifndef WEIGHING_H
#define WEIGHING_H

#include <math.h>
#include <string.h>

#include "champion.h"

/* Such a function is compiled twice, and the wider one is used where the processor has it. */
#if defined(__x86_64__) && defined(__GLIBC__) && __has_attribute(target_clones)
#define VECTORISED __attribute__((target_clones("avx2", "default")))
#else
#define VECTORISED
#endif
#define INLINE static inline __attribute__((always_inline))

typedef double Doubles __attribute__((vector_size(32), aligned(8), may_alias));
#define DOUBLES(at) (*(Doubles *) (at))
#define WIDENED(at) ((Doubles){(at)[0], (at)[1], (at)[2], (at)[3]})
#define UNROLLED _Pragma("GCC unroll 16")
/* An array of Doubles that is only used part by part, as these do, stays in registers. */
#define EACH_PART(sums) UNROLLED for (size_t part = 0; part < sizeof(sums) / sizeof(Doubles); part++)
#define CLEAR(sums) EACH_PART(sums) sums[part] = (Doubles){0}
#define STORE(at, sums) EACH_PART(sums) DOUBLES((at) + 4 * part) = sums[part]

static const int8_t VALUES[14] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 10, 10, 10, 99};
static const int SAMPLED[6] = {1, 2, 3, 4, 6, 9};
static const CardSet CLUBS = 0x1111111111111;

INLINE int least(int a, int b) { return a < b ? a : b; }
INLINE int most(int a, int b) { return a > b ? a : b; }
INLINE double clip(double x, double low, double high) { return x < low ? low : x > high ? high : x; }
INLINE double sigmoid(double logit) { return 0.5 + 0.5 * tanh(logit / 2); }
INLINE double rounded(double x, double parts) { return rint(x * parts) / parts; }
INLINE int ranks_that_fit(int count) { return count <= 21 ? 13 : 31 - count; }
INLINE CardSet only_card(int card) { return (CardSet) 1 << card; }

/* The chance that any of so many cards is of a kind, given the chance that one is. */
INLINE double any_of(int cards, double share) {
    double none = 1;
    for (int card = 0; card < cards; card++)
        none *= 1 - clip(share, 0, 1);
    return 1 - none;
}

/* Write a set's cards in order, and give how many there are. */
INLINE int list_cards(CardSet set, int *cards) {
    int size = 0;
    for (; set; set &= set - 1)
        cards[size++] = __builtin_ctzll(set);
    return size;
}

INLINE int points_for(const Model *model, int tail, int count, int rank) {
    return model->tail_points[tail][rank] + model->count_points[count][rank];
}

INLINE uint64_t mixed(uint64_t hash, uint64_t bits) {
    hash = (hash ^ bits) * 0x9E3779B97F4A7C15;
    return hash ^ hash >> 29;
}

/* net.c */

/* A row of a net's inputs, of which only those that are not zero are kept. */
typedef struct {
    int size, width;
    int columns[MOST_FEATURES];
    double values[MOST_FEATURES];
} Features;

INLINE void begin(Features *row) { row->size = row->width = 0; }

INLINE void put(Features *row, double value) {
    row->columns[row->size] = row->width++;
    row->values[row->size] = value;
    row->size += value != 0;
}

/* Put `width` zeros, with a one at `place` if that is among them. */
INLINE void put_one_hot(Features *row, int place, int width) {
    row->columns[row->size] = row->width + place;
    row->values[row->size] = 1;
    row->size += place < width;
    row->width += width;
}

void see_position(const Net *net, const Features *position, double shared[WIDE]);
void score_option(const Net *net, const double shared[WIDE], const Features *option, double *outputs);
double softly_bent(double chance);

/* positions.c */

/* A card that a seat played, and the pile that it was played on. */
typedef struct {
    int rank, tail, count, top;
    bool alone; /* whether the viewer was out of the count */
} Turn;

typedef struct {
    CardSet laid;
    int played;
    Turn turns[4];
    int floor;    /* its goes rule out every card of this value or less */
    bool said_go; /* in this count */
} Seat;

/* What follows from a view in the play. */
typedef struct {
    Seat seats[4]; /* from the viewer's own round to its left */
    int hand[4];   /* ranks in order, and then NO_RANK */
    int held, show, tail, count;
    int pile[3]; /* its last ranks, the latest first */
    int unseen[13];
} Position;

/* A rank that may be played, and what playing it leaves. */
typedef struct {
    int rank, points, tail, count;
    int rest[3];    /* of the hand */
    int follow[14]; /* the points of each next rank, or far below zero if it does not fit */
    int then;       /* the most of those that the rest of the hand has */
} Option;

INLINE int played_rank(const Seat *seat, int turn) {
    return turn < seat->played ? seat->turns[turn].rank : NO_RANK;
}

INLINE double likely_show_of(const Model *model, int role, const Seat *seat, int starter) {
    return model->likely_show[role][played_rank(seat, 0)][played_rank(seat, 1)][played_rank(seat, 2)][starter];
}

INLINE int sides_of(const SeatView *view) { return view->players == 3 ? 3 : 2; }
void find_needs(const SeatView *view, int needs[3]);
int show_of(const Model *model, const int kept[4], int starter);
void find_position(const Model *model, const SeatView *view, Position *at);
int list_options(const Model *model, const Position *at, Option options[4]);
void put_option(Features *row, const Position *at, const Option *option);
void list_plays(const SeatView *view, const Position *at, const double by_rank[13], Judgement *found);

/* Each of these lists the legal moves with their chances, in the order that breaks ties. */

void weigh_throws(Champion *champion, const SeatView *view, bool only_hopeful, Judgement *found);
void weigh_plays(const Champion *champion, const SeatView *view, Judgement *found);
bool weigh_by_search(Champion *champion, const SeatView *view, Judgement *found);
void weigh_multiplayer_throws(const Champion *champion, const SeatView *view, Judgement *found);
void weigh_multiplayer_plays(const Champion *champion, const SeatView *view, Judgement *found);

void sort_moves(Judgement *found, const double *keys);
KnownThrows *new_known_throws(void);
KnownSearches *new_known_searches(void);

#endif
