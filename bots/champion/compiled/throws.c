/* This mirrors `throws.py` and `shows.py`: each throw's winning chance, with two players.

   Nearly all the work depends on the kept cards alone. It is done first, as an outlook, which is
   then averaged over the cribs that the thrown cards may make. */

#include <stdlib.h>

#include "weighing.h"

enum {
    PEGS = 14,
    CRIBS = 28,  /* a crib's points, with up to 2 that suits add */
    TOTALS = 40, /* the dealer's pegs and crib together */
    REACH = 48,
    FOURS = 1820, /* sets of four ranks */
    KNOWN_HANDS = 1 << 12,
    HOPELESS = 3,
    FAR_FROM_THE_END = 32,
};

static const int NEEDS[13] = {1, 2, 3, 4, 5, 6, 7, 8, 10, 12, 15, 20, 28};
static const int USUAL_PEGS[2] = {2, 3};
static const double CRIB_FLUSH = 0.04;
static const double THEIR_NOBS[2] = {0.042, 0.026};

/* All that an outlook depends on. */
typedef union {
    struct {
        uint8_t ranks[4];
        uint8_t needs[2];
        uint8_t role;
        uint8_t bonus; /* the points that its suits add to the show */
    };
    uint64_t bits;
} Keep;

typedef struct {
    Keep keep;
    double plays_on, pegs_out; /* the chance that nobody pegs out, and that we do */
    double by_crib[13][CRIBS]; /* [starter, the crib's points and one more]: our chance after that */
} Outlook;

/* An outlook's average over the cribs of one throw. */
typedef struct {
    Keep keep;
    int thrown;        /* its two ranks, and the fewer of the points that are added to the crib */
    double chances[2]; /* with those points, and with one more */
} Average;

struct KnownThrows {
    Outlook outlooks[FOURS][2]; /* without a bonus, and with one */
    Average averages[KNOWN_HANDS][2][MOST_MOVES]; /* by a hash of six ranks, and as above */
};

/* What the throws of one hand have in common. */
typedef struct {
    Champion *champion;
    int cards[6], needs[3], role;
    int follows[6]; /* how many starters have each card's suit */
    double starters[13];
    Average (*known)[MOST_MOVES]; /* where work on these ranks is kept, if it is */
    bool has_seen; /* whether the forecast's net has filled in `shared` */
    double shared[WIDE];
} Hand;

KnownThrows *new_known_throws(void) { return calloc(1, sizeof(KnownThrows)); }

/* The points of the kept ranks, by starter. */
INLINE const int8_t *shows_of(const Model *model, Keep keep) {
    return model->show[keep.ranks[0]][keep.ranks[1]][keep.ranks[2]][keep.ranks[3]];
}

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
static void forecast(Hand *hand, Keep keep, const int8_t shows[13], double shares[MOST_OUTPUTS]) {
    const Net *net = &hand->champion->model.forecast;
    Features row;
    if (!hand->has_seen) {
        describe_position(&row, keep);
        see_position(net, &row, hand->shared);
        hand->has_seen = true;
    }
    describe_keep(&row, keep, shows);
    score_option(net, hand->shared, &row, shares);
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

/* Fill in the outlook's chances, from the distributions of both seats' pegs. */
VECTORISED static void go_through_the_show(
    const Model *model, const int8_t shows[13], const double pone[PEGS], const double dealer[PEGS],
    Outlook *outlook
) {
    Keep keep = outlook->keep;
    double by_total[13][1 + TOTALS]; /* by the dealer's pegs and crib, and the point it is lent */
    for (int starter = 0; starter < 13; starter++) {
        int show = shows[starter] + keep.bonus;
        int pone_score = TARGET_SCORE - keep.needs[keep.role];
        int dealer_score = TARGET_SCORE - keep.needs[1 - keep.role] + 2 * (starter == JACK_RANK);
        const float (*board)[BOARD] = model->before_their_show[keep.role][starter] + pone_score;
        Doubles sums[TOTALS / 4];
        CLEAR(sums);
        for (int pegs = 0; pegs < PEGS; pegs++) {
            const float *row = keep.role ? board[pegs] + show : board[least(show + pegs, REACH - 1)];
            row += dealer_score;
            EACH_PART(sums) sums[part] += pone[pegs] * WIDENED(row + 4 * part);
        }
        STORE(by_total[starter] + 1, sums);
        by_total[starter][0] = by_total[starter][1];
        for (int total = REACH - show + 1; keep.role && total <= TOTALS; total++)
            by_total[starter][total] = by_total[starter][REACH - show];
    }
    for (int starter = 0; starter < 13; starter++) {
        Doubles sums[CRIBS / 4];
        CLEAR(sums);
        for (int pegs = 0; pegs < PEGS; pegs++)
            EACH_PART(sums) sums[part] += dealer[pegs] * DOUBLES(by_total[starter] + pegs + 4 * part);
        STORE(outlook->by_crib[starter], sums);
    }
}

/* Find a keep's outlook, in `fresh` unless work is being kept. */
static const Outlook *outlook_of(Hand *hand, Keep keep, Outlook *fresh) {
    const Champion *champion = hand->champion;
    Outlook *outlook = fresh;
    if (champion->throws) {
        int number = 0;
        for (int slot = 0; slot < 4; slot++)
            number = champion->habits.with_rank[number][keep.ranks[slot]];
        outlook = &champion->throws->outlooks[number - (HANDS - FOURS)][keep.bonus > 0];
        if (outlook->keep.bits == keep.bits)
            return outlook;
    }
    const int8_t *shows = shows_of(&champion->model, keep);
    double shares[MOST_OUTPUTS];
    forecast(hand, keep, shows, shares);
    outlook->keep = keep;
    outlook->plays_on = shares[0];
    outlook->pegs_out = shares[1];
    const double *pone = shares + 3 + PEGS * keep.role, *dealer = shares + 3 + PEGS * (1 - keep.role);
    go_through_the_show(&champion->model, shows, pone, dealer, outlook);
    return outlook;
}

/* Average an outlook over the starters and the cribs, to which `added` points or one more come. */
VECTORISED static void average_over_cribs(
    const Outlook *outlook, const float cribs[13][SHOWS], const double starters[13], int added,
    double chances[2]
) {
    Keep keep = outlook->keep;
    Doubles sums[2] = {{0}, {0}};
    double by_heels = 0, unsettled = 0;
    for (int starter = 0; starter < 13; starter++) {
        if (starter == JACK_RANK && keep.needs[1 - keep.role] <= 2) { /* heels end the game */
            by_heels = starters[starter] * keep.role;
            continue;
        }
        const double *by_crib = outlook->by_crib[starter] + added;
        Doubles fewer = {cribs[starter][24] * by_crib[24]}, more = {cribs[starter][24] * by_crib[25]};
        UNROLLED for (int points = 0; points < 24; points += 4) {
            Doubles shares = WIDENED(cribs[starter] + points);
            fewer += shares * DOUBLES(by_crib + points);
            more += shares * DOUBLES(by_crib + points + 1);
        }
        sums[0] += starters[starter] * fewer;
        sums[1] += starters[starter] * more;
        unsettled += starters[starter];
    }
    for (int each = 0; each < 2; each++) {
        double chance = (sums[each][0] + sums[each][1]) + (sums[each][2] + sums[each][3]);
        chances[each] = outlook->plays_on * chance + outlook->pegs_out * unsettled + by_heels;
    }
}

/* Our chance with this keep and throw, if the dealer gets 0 to 2 `extra` points. */
INLINE double chance_of(Hand *hand, Keep keep, int move, int low, int high, double extra) {
    const Champion *champion = hand->champion;
    int added = extra >= 1, thrown = 2 * (13 * low + high) + added;
    Average fresh, *average = hand->known ? &hand->known[keep.bonus > 0][move] : &fresh;
    if (average == &fresh || average->keep.bits != keep.bits || average->thrown != thrown) {
        Outlook room;
        const float (*cribs)[SHOWS] = champion->model.cribs[keep.role][low][high];
        average_over_cribs(outlook_of(hand, keep, &room), cribs, hand->starters, added, average->chances);
        average->keep = keep;
        average->thrown = thrown;
    }
    return average->chances[0] + (extra - added) * (average->chances[1] - average->chances[0]);
}

/* For each move, the slots of the four kept cards and then of the two thrown. */
static const int8_t SLOTS[MOST_MOVES][6] = {
    {2, 3, 4, 5, 0, 1}, {1, 3, 4, 5, 0, 2}, {1, 2, 4, 5, 0, 3}, {1, 2, 3, 5, 0, 4},
    {1, 2, 3, 4, 0, 5}, {0, 3, 4, 5, 1, 2}, {0, 2, 4, 5, 1, 3}, {0, 2, 3, 5, 1, 4},
    {0, 2, 3, 4, 1, 5}, {0, 1, 4, 5, 2, 3}, {0, 1, 3, 5, 2, 4}, {0, 1, 3, 4, 2, 5},
    {0, 1, 2, 5, 3, 4}, {0, 1, 2, 4, 3, 5}, {0, 1, 2, 3, 4, 5},
};

/* What a move keeps and throws, and the points that its suits add. */
typedef struct {
    Keep keep; /* with the bonus of a flush alone */
    int low, high;
    int hand_extra; /* in 46ths of a point */
    double crib_extra;
} Split;

INLINE Split split_of(const Hand *hand, int move) {
    const int8_t *slots = SLOTS[move];
    int first = hand->cards[slots[4]], second = hand->cards[slots[5]], role = hand->role;
    const double *crib_shift = hand->champion->model.crib_shift[role][first / 4][second / 4];
    Split split = {
        .keep = {.needs = {hand->needs[0], hand->needs[1]}, .role = role},
        .low = first / 4,
        .high = second / 4,
        .crib_extra = THEIR_NOBS[role] + CRIB_FLUSH * (first % 4 == second % 4),
    };
    int suits = 0;
    UNROLLED for (int each = 0; each < 6; each++) {
        unsigned card = hand->cards[slots[each]];
        int nobs = hand->follows[slots[each]] * (card / 4 == JACK_RANK);
        if (each < 4) {
            split.keep.ranks[each] = card / 4;
            suits |= 1 << card % 4;
            split.hand_extra += nobs;
        }
        split.crib_extra += each < 4 ? crib_shift[card / 4] : nobs * (1 / 46.0);
    }
    bool flush = !(suits & (suits - 1));
    split.hand_extra += flush * hand->follows[slots[0]];
    split.keep.bonus = 4 * flush;
    return split;
}

static double weigh_throw(Hand *hand, int move) {
    Split split = split_of(hand, move);
    Keep keep = split.keep;
    double extra = clip(split.crib_extra + keep.role * split.hand_extra * (1 / 46.0) + 1, 0, 2);
    /* Pone's own extra is shared between the whole points on either side of it. */
    int pones_extra = keep.role ? 0 : split.hand_extra;
    keep.bonus += pones_extra / 46;
    double chance = chance_of(hand, keep, move, split.low, split.high, extra);
    if (pones_extra % 46) {
        keep.bonus++;
        chance += pones_extra % 46 / 46.0 * (chance_of(hand, keep, move, split.low, split.high, extra) - chance);
    }
    return (float) clip(chance, 0, 1);
}

/* A rough chance for a throw, from the table that values points in the play: without the pegging's
   forecast, and with the crib at its mean. It is also given with HOPELESS points more. */
static void weigh_roughly(const Hand *hand, int move, float *chance, float *with_more) {
    const Model *model = &hand->champion->model;
    int ranks[6], suits = 0, role = hand->role;
    UNROLLED for (int each = 0; each < 6; each++) {
        unsigned card = hand->cards[SLOTS[move][each]];
        ranks[each] = card / 4;
        suits |= (each < 4) << card % 4;
    }
    const int8_t *shows = model->show[ranks[0]][ranks[1]][ranks[2]][ranks[3]];
    const double *cribs = model->crib_mean[role][ranks[4]][ranks[5]];
    int ours = TARGET_SCORE - hand->needs[0] + USUAL_PEGS[role] + 4 * !(suits & (suits - 1));
    int theirs = TARGET_SCORE - hand->needs[1] + USUAL_PEGS[1 - role];
    *chance = *with_more = 0;
    for (int starter = 0; starter < 13; starter++) {
        int crib = (int) (cribs[starter] - model->any_crib_mean[starter] + 32.5) - 32;
        int we = most(ours + shows[starter] + role * crib, 0), they = most(theirs + !role * crib, 0);
        const float (*board)[BOARD] = model->before_crib_too[role][starter];
        float share = hand->starters[starter];
        *chance += share * board[we][they];
        *with_more += share * board[we + HOPELESS][they];
    }
}

/* Give a bit for each move that may be the best. Away from the end of the game, that leaves out
   those that would be behind another by the rough figure, even with HOPELESS points more. */
static int shortlist(const Hand *hand) {
    float chances[MOST_MOVES], with_more[MOST_MOVES], best = 0;
    int all = (1 << MOST_MOVES) - 1, moves = 0;
    if (least(hand->needs[0], hand->needs[1]) < FAR_FROM_THE_END)
        return all;
    for (int move = 0; move < MOST_MOVES; move++) {
        weigh_roughly(hand, move, &chances[move], &with_more[move]);
        best = chances[move] > best ? chances[move] : best;
    }
    for (int move = 0; move < MOST_MOVES; move++)
        moves |= (with_more[move] >= best) << move;
    return 0.05 < best && best < 0.95 ? moves : all;
}

static void take_up(Champion *champion, const SeatView *view, Hand *hand) {
    int copies[13] = {0}, suited[4] = {0};
    uint64_t ranks = 0;
    hand->champion = champion;
    hand->role = view->seat == view->dealer;
    hand->has_seen = false;
    list_cards(view->hand, hand->cards);
    find_needs(view, hand->needs);
    for (int slot = 0; slot < 6; slot++) {
        ranks = 13 * ranks + hand->cards[slot] / 4;
        copies[hand->cards[slot] / 4]++;
        suited[hand->cards[slot] % 4]++;
    }
    hand->known = champion->throws ? champion->throws->averages[mixed(0, ranks) >> 32 & (KNOWN_HANDS - 1)] : NULL;
    for (int slot = 0; slot < 6; slot++)
        hand->follows[slot] = 13 - suited[hand->cards[slot] % 4];
    for (int rank = 0; rank < 13; rank++)
        hand->starters[rank] = (4 - copies[rank]) * (1 / 46.0);
}

void forecast_throws(Champion *champion, const SeatView *view, float figures[MOST_MOVES][5]) {
    Hand hand;
    take_up(champion, view, &hand);
    for (int move = 0; move < MOST_MOVES; move++) {
        Split split = split_of(&hand, move);
        double shares[MOST_OUTPUTS], crib = split.crib_extra, pegging = 0;
        forecast(&hand, split.keep, shows_of(&champion->model, split.keep), shares);
        for (int starter = 0; starter < 13; starter++)
            crib += hand.starters[starter] * champion->model.crib_mean[hand.role][split.low][split.high][starter];
        for (int pegs = 0; pegs < PEGS; pegs++)
            pegging += pegs * (shares[3 + pegs] - shares[3 + PEGS + pegs]);
        float found[5] = {weigh_throw(&hand, move), crib, pegging, shares[1], shares[2]};
        memcpy(figures[move], found, sizeof found);
    }
}

void weigh_throws(Champion *champion, const SeatView *view, bool only_hopeful, Judgement *found) {
    Hand hand;
    take_up(champion, view, &hand);
    int moves = only_hopeful ? shortlist(&hand) : -1;
    found->size = 0;
    for (int move = 0; move < MOST_MOVES; move++) {
        if (moves >> move & 1) {
            found->moves[found->size] = only_card(hand.cards[SLOTS[move][4]]) | only_card(hand.cards[SLOTS[move][5]]);
            found->chances[found->size++] = weigh_throw(&hand, move);
        }
    }
}
