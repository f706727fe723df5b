/* What the files of the compiled champion share. Ranks run from 0 (ace) to 12, a card is four
   times its rank plus its suit, and role 0 is pone and role 1 the dealer.

   Sums are taken in doubles and rounded as the plain code rounds them, so that both choose the
   same moves although they add in different orders. */

#ifndef CHAMPION_H
#define CHAMPION_H

#include <stdbool.h>
#include <stdint.h>

typedef uint64_t CardSet; /* a bit for each card */

enum {
    TARGET_SCORE = 121,
    BOARD = 176,
    SHOWS = 25,
    NO_RANK = 13,
    JACK_RANK = 10,
    HANDS = 2380, /* sets of up to four ranks */
    TAILS = 8872,
    WIDE = 128, /* a net's first hidden layer */
    NARROW = 48,
    MOST_OUTPUTS = 32,
    MOST_FEATURES = 256,
    MOST_MOVES = 15,
    MOST_EVENTS = 46,
    SAID_GO = 52, /* with COUNT_RESET, an event that is no card */
    COUNT_RESET = 53,
    RACE_STEPS = 28, /* a side's steps in a race, with zeros after the last */
};

/* The tables. `binding.pyx` fills these from the plain models, whose attributes they are named for. */

typedef struct {
    int outputs; /* `last` and `bias3` are filled out with zeros to 4 or to MOST_OUTPUTS */
    const double *of_position, *of_option, *bias1, *middle, *bias2, *last, *bias3;
} Net;

typedef struct {
    const int8_t (*show)[13][13][13][13];
    const int16_t (*next_tail)[14];
    const int8_t (*tail_points)[14];
    const int8_t (*count_points)[14];
    const int8_t (*last_points)[14]; /* the same for a count's last card, which may peg a go */
    const float (*cribs)[13][13][13][SHOWS];
    const double (*crib_shift)[13][13][13];
    const double (*crib_mean)[13][13][13];
    const double *any_crib_mean;
    const double (*hand_mean)[13];
    const double (*keep_odds)[14][14][14][13];
    const double (*likely_show)[14][14][14][13];
    const float (*before_their_show[2])[BOARD][BOARD]; /* by pone's score, then the dealer's */
    const float (*before_crib_too)[13][BOARD][BOARD];
    const double (*after_show)[BOARD][BOARD];
    Net pegging, forecast;
} Model;

typedef struct {
    double noise, rare, unlikely[4];
    const int8_t *tops;
    const float (*keeping)[HANDS];
    const float (*first_card)[HANDS][4];
    const float (*by_points)[16];
    const float (*by_count)[32][13];
    const float (*by_tail)[12][13];
    const float (*by_count_held)[32][13][13];
    const float (*by_top_held)[14][13][13];
    const int16_t (*with_rank)[13]; /* a hand's number once a rank is added to it */
    const int8_t (*ranks)[4];       /* by a hand's number */
} Habits;

typedef struct {
    const double (*finishing)[30][TARGET_SCORE + 1][RACE_STEPS];
    const double (*lasting)[TARGET_SCORE + 1][RACE_STEPS]; /* by place and rival together */
} Race;

typedef struct {
    double slope, offset;
    const double (*thrown_worth)[13];
    const double (*by_rank)[13], *by_points; /* the odds of the belief */
    Race from_show, from_play, with_better_crib;
    Net pegging, throwing;
} MultiplayerModel;

typedef struct KnownThrows KnownThrows;
typedef struct KnownSearches KnownSearches;

typedef struct {
    Model model;
    Habits habits;
    MultiplayerModel multiplayer[2]; /* for three players and for four */
    /* Work that roll-outs would repeat is kept in these, unless they are NULL. */
    KnownThrows *throws;
    KnownSearches *searches;
} Champion;

/* All that one seat may know. `binding.pyx` lets none through that is at odds with itself. */
typedef struct {
    int players, target, seat, dealer;
    int scores[4];
    CardSet hand, thrown; /* nothing is thrown until the play */
    int starter;
    int events;
    uint8_t history[MOST_EVENTS]; /* 64 times the seat, plus a card, SAID_GO or COUNT_RESET */
} SeatView;

typedef struct {
    int size;
    CardSet moves[MOST_MOVES];
    double chances[MOST_MOVES];
} Judgement;

/* A choice of cards with three or four players, as training reads it. */
typedef struct {
    CardSet moves[4];
    int32_t size;
    float scale, base[4], estimates[4];
    float position[196], options[4][92]; /* features, and then zeros */
    int16_t turns[3][3][4], floor[3], unseen[13]; /* for the belief */
} Lesson;

/* Give false if there is nothing to learn, because there is one choice or a card wins at once. */
bool describe_lesson(const Champion *champion, const SeatView *view, Lesson *lesson);

/* Weigh each legal move, best first. Gives false if no hidden cards fit the view. */
bool judge(Champion *champion, const SeatView *view, Judgement *found);

/* The move that `judge` puts first, or none if that fails. */
CardSet best_move(Champion *champion, const SeatView *view);

/* Write the figures of `throws.Throws`, for each throw of two players. */
void forecast_throws(Champion *champion, const SeatView *view, float figures[MOST_MOVES][5]);

/* Begin to keep work for roll-outs. Gives false if there is not the memory. */
bool keep_work(Champion *champion);
void drop_work(Champion *champion);

#endif
