/* The twin of `throws.py` and `shows.py`: each throw's winning chance, with two players.

   Nearly all the work depends on the kept cards alone. It is done first, as an outlook, which is
   then averaged over the cribs that the thrown cards may make. */

#include <stdlib.h>

#include "weighing.h"

enum {
    PEGS = 14,
    CRIBS = 28,  /* a crib's points, with up to 2 that suits add */
    TOTALS = 44, /* the dealer's pegs and crib together */
    REACH = 48,
    OUTLOOKS = 1 << 12,
};

static const int NEEDS[13] = {1, 2, 3, 4, 5, 6, 7, 8, 10, 12, 15, 20, 28};
static const double CRIB_FLUSH = 0.04;
static const double THEIR_NOBS[2] = {0.042, 0.026};

/* All that an outlook depends on. */
typedef union {
    struct {
        uint8_t ranks[4];
        uint8_t needs[2];
        uint8_t role;
        uint8_t flush : 1;
        uint8_t pones_extra : 7; /* the 46ths of a point that its suits add */
    };
    uint64_t bits;
} Keep;

struct Outlook {
    Keep keep;
    double plays_on, pegs_out; /* the chance that nobody pegs out, and that we do */
    double by_crib[13][CRIBS]; /* [starter, the crib's points and one more]: our chance after that */
};

/* What a hand's throws have in common. */
typedef struct {
    const Model *model;
    bool has_seen; /* whether `shared` is filled */
    double shared[WIDE];
} Forecaster;

Outlook *new_outlooks(void) { return calloc(OUTLOOKS, sizeof(Outlook)); }

static void describe_position(Features *row, Keep keep) {
    begin(row);
    put(row, 2 * keep.role - 1);
    for (int side = 0; side < 2; side++)
        for (int each = 0; each < 13; each++)
            put(row, keep.needs[side] <= NEEDS[each]);
    put(row, clip((keep.needs[0] - keep.needs[1]) / 20.0, -2, 2));
    put(row, keep.needs[0] / 100.0);
    put(row, keep.needs[1] / 100.0);
}

static void describe_keep(Features *row, Keep keep, const int8_t shows[13]) {
    int held[14] = {0}, total = 0, tens = 0, lows = 0, neighbours = 0, out = 0, nearly_out = 0;
    for (int slot = 0; slot < 4; slot++) {
        held[keep.ranks[slot]]++;
        total += VALUES[keep.ranks[slot]];
        tens += keep.ranks[slot] >= 9;
        lows += keep.ranks[slot] < 4;
    }
    begin(row);
    for (int rank = 0; rank < 13; rank++) {
        put(row, held[rank] > 0);
        neighbours += held[rank] * held[rank + 1] > 0;
        out += shows[rank] >= keep.needs[0];
        nearly_out += shows[rank] + 3 >= keep.needs[0];
    }
    for (int rank = 0; rank < 13; rank++)
        put(row, held[rank] > 1);
    put(row, held[keep.ranks[1]] > 2);
    put(row, tens / 2.0);
    put(row, lows / 2.0);
    put(row, total / 10.0 - 2.5);
    put(row, neighbours / 2.0);
    put(row, out / 13.0);
    put(row, nearly_out / 13.0);
}

static void softmax(double *logits, int size) {
    double highest = logits[0], total = 0;
    for (int each = 1; each < size; each++)
        highest = logits[each] > highest ? logits[each] : highest;
    for (int each = 0; each < size; each++)
        total += logits[each] = exp(logits[each] - highest);
    for (int each = 0; each < size; each++)
        logits[each] /= total;
}

/* Write the chance of each ending of the play, and then of each number of our pegs and theirs. */
static void forecast(Forecaster *by, Keep keep, const int8_t shows[13], double shares[MOST_OUTPUTS]) {
    Features row;
    if (!by->has_seen) {
        describe_position(&row, keep);
        see_position(&by->model->forecast, &row, by->shared);
        by->has_seen = true;
    }
    describe_keep(&row, keep, shows);
    score_option(&by->model->forecast, by->shared, &row, shares);
    for (int side = 0; side < 2; side++) {
        double *pegs = shares + 3 + PEGS * side;
        if (keep.needs[side] > 24)
            shares[1 + side] = -50;
        for (int points = keep.needs[side]; points < PEGS; points++)
            pegs[points] = -50;
        softmax(pegs, PEGS);
    }
    softmax(shares, 3);
}

/* The weight that a distribution has at `step` once it is moved up by 0 to 2 points. */
INLINE double share_at(double points, int step) { return clip(1 - fabs(points - step), 0, 1); }

/* Fill in the outlook's chances, from the distributions of both seats' pegs. */
VECTORISED static void go_through_the_show(
    const Model *model, const int8_t shows[13], const double pone[PEGS + 2], int pone_size,
    const double dealer[PEGS], Outlook *outlook
) {
    Keep keep = outlook->keep;
    for (int starter = 0; starter < 13; starter++) {
        int show = shows[starter] + 4 * keep.flush;
        int pone_score = TARGET_SCORE - keep.needs[keep.role];
        int dealer_score = TARGET_SCORE - keep.needs[1 - keep.role] + 2 * (starter == JACK_RANK);
        const float (*board)[BOARD] = model->before_their_show[keep.role][starter] + pone_score;

        Doubles sums[10] = {0};
        for (int pegs = 0; pegs < pone_size; pegs++) {
            const float *row = keep.role ? board[pegs] + show : board[least(show + pegs, REACH - 1)];
            UNROLLED for (int part = 0; part < 10; part++)
                sums[part] += pone[pegs] * WIDENED(row + dealer_score + 4 * part);
        }
        double by_total[TOTALS] = {0}; /* by the dealer's pegs and crib, and the point it is lent */
        UNROLLED for (int part = 0; part < 10; part++)
            DOUBLES(by_total + 1 + 4 * part) = sums[part];
        by_total[0] = by_total[1];
        for (int total = REACH - show + 1; keep.role && total <= 40; total++)
            by_total[total] = by_total[total - 1];

        Doubles by_crib[CRIBS / 4] = {0};
        for (int pegs = 0; pegs < PEGS; pegs++)
            UNROLLED for (int part = 0; part < CRIBS / 4; part++)
                by_crib[part] += dealer[pegs] * DOUBLES(by_total + pegs + 4 * part);
        memcpy(outlook->by_crib[starter], by_crib, sizeof by_crib);
    }
}

static void find_outlook(Forecaster *by, Keep keep, Outlook *outlook) {
    const int8_t *shows = by->model->show[keep.ranks[0]][keep.ranks[1]][keep.ranks[2]][keep.ranks[3]];
    double shares[MOST_OUTPUTS], pone[PEGS + 2] = {0};
    forecast(by, keep, shows, shares);
    int steps = 1 + (keep.pones_extra + 45) / 46;
    for (int step = 0; step < steps; step++) {
        double weight = share_at(keep.pones_extra / 46.0, step);
        for (int pegs = 0; pegs < PEGS; pegs++)
            pone[step + pegs] += weight * shares[3 + PEGS * keep.role + pegs];
    }
    outlook->keep = keep;
    outlook->plays_on = shares[0];
    outlook->pegs_out = shares[1];
    const double *dealer = shares + 3 + PEGS * (1 - keep.role);
    go_through_the_show(by->model, shows, pone, PEGS + steps - 1, dealer, outlook);
}

/* Average an outlook over the starters and the cribs. `extra` is from 0 to 2. */
VECTORISED static double over_cribs(
    const Outlook *outlook, const float cribs[13][SHOWS], const double starters[13], double extra
) {
    Keep keep = outlook->keep;
    int step = extra >= 1;
    Doubles lower = {0}, upper = {0};
    double settled = 0, unsettled = 0, chance = 0;
    for (int starter = 0; starter < 13; starter++) {
        if (starter == JACK_RANK && keep.needs[1 - keep.role] <= 2) { /* heels end the game */
            settled = starters[starter] * keep.role;
            continue;
        }
        const double *by_crib = outlook->by_crib[starter] + step;
        Doubles low = {cribs[starter][24] * by_crib[24]}, high = {cribs[starter][24] * by_crib[25]};
        UNROLLED for (int points = 0; points < 24; points += 4) {
            Doubles shares = WIDENED(cribs[starter] + points);
            low += shares * DOUBLES(by_crib + points);
            high += shares * DOUBLES(by_crib + points + 1);
        }
        lower += starters[starter] * low;
        upper += starters[starter] * high;
        unsettled += starters[starter];
    }
    for (int lane = 0; lane < 4; lane++)
        chance += lower[lane] + (extra - step) * (upper[lane] - lower[lane]);
    return outlook->plays_on * chance + outlook->pegs_out * unsettled + settled;
}

/* What the throws of one hand have in common. */
typedef struct {
    int cards[6], needs[3], role;
    int follows[6]; /* how many starters have each card's suit */
    double starters[13];
} Hand;

static double weigh_throw(Champion *champion, Forecaster *by, const Hand *hand, int first, int second) {
    const Model *model = &champion->model;
    int role = hand->role, low = hand->cards[first] / 4, high = hand->cards[second] / 4;
    Keep keep = {.needs = {hand->needs[0], hand->needs[1]}, .role = role};
    int kept = 0, suits = 0, follows = 0, hand_extra = 0, crib_nobs = 0;
    double crib_extra = THEIR_NOBS[role];
    for (int slot = 0; slot < 6; slot++) {
        int rank = hand->cards[slot] / 4, nobs = hand->follows[slot] * (rank == JACK_RANK);
        if (slot == first || slot == second) {
            crib_nobs += nobs;
            continue;
        }
        keep.ranks[kept++] = rank;
        suits |= 1 << hand->cards[slot] % 4;
        follows = hand->follows[slot];
        hand_extra += nobs;
        crib_extra += model->crib_shift[role][low][high][rank];
    }
    keep.flush = !(suits & (suits - 1));
    hand_extra += keep.flush * follows;
    keep.pones_extra = role ? 0 : hand_extra;
    crib_extra += crib_nobs / 46.0 + CRIB_FLUSH * (hand->cards[first] % 4 == hand->cards[second] % 4);

    Outlook fresh, *outlook = &fresh;
    if (champion->outlooks)
        outlook = &champion->outlooks[mixed(0, keep.bits) >> 32 & (OUTLOOKS - 1)];
    if (outlook == &fresh || outlook->keep.bits != keep.bits)
        find_outlook(by, keep, outlook);
    double extra = clip(crib_extra + role * hand_extra / 46.0 + 1, 0, 2);
    return (float) clip(over_cribs(outlook, model->cribs[role][low][high], hand->starters, extra), 0, 1);
}

void weigh_throws(Champion *champion, const SeatView *view, Judgement *found) {
    Hand hand = {.role = view->seat == view->dealer};
    int copies[13] = {0}, suited[4] = {0};
    list_cards(view->hand, hand.cards);
    find_needs(view, hand.needs);
    for (int slot = 0; slot < 6; slot++) {
        copies[hand.cards[slot] / 4]++;
        suited[hand.cards[slot] % 4]++;
    }
    for (int slot = 0; slot < 6; slot++)
        hand.follows[slot] = 13 - suited[hand.cards[slot] % 4];
    for (int rank = 0; rank < 13; rank++)
        hand.starters[rank] = (4 - copies[rank]) / 46.0;

    Forecaster by;
    by.model = &champion->model;
    by.has_seen = false;
    found->size = 0;
    for (int first = 0; first < 6; first++) {
        for (int second = first + 1; second < 6; second++) {
            found->moves[found->size] = only_card(hand.cards[first]) | only_card(hand.cards[second]);
            found->chances[found->size++] = weigh_throw(champion, &by, &hand, first, second);
        }
    }
}
