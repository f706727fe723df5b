/* This mirrors `search/`: the two-player play, searched to its end against a belief. */

#include <stdlib.h>

#include "weighing.h"

enum {
    MOST_HOLDINGS = 455, /* sets of three ranks */
    MOST_REPLIES = 91,   /* sets of two */
    /* A row of chances runs past any score after a show. Its end is for a game that is lost. */
    LOST = 160,
    ROW = LOST + 8,
    SEARCHES = 1 << 12,
};

typedef double Pair __attribute__((vector_size(16), aligned(8), may_alias));
#define PAIR(at) (*(const Pair *) (at))

static const int FIRST_OF_SIZE[5] = {0, 1, 14, 105, 560};

/* All that a search depends on. It has no suits, so that equal positions are known to be. */
typedef struct {
    uint16_t tail, their_tails[4];
    uint16_t suited; /* a bit for each rank that could go on with their flush */
    uint8_t their_ranks[4], their_counts[4], they_were_alone[4];
    uint8_t hand[4], thrown[2], unseen[13];
    uint8_t role, ours, theirs, show, starter, count, left, floor;
    uint8_t crib_nobs, their_nobs, nobs_unseen, flush_points;
    uint8_t padding[1];
} Question;

typedef struct {
    Question question;
    double by_rank[13];
} Searched;

struct KnownSearches {
    Searched by_hash[SEARCHES];
};

typedef struct {
    double weight;
    uint32_t ranks; /* a byte for each, lowest first, and then NO_RANK */
    int root;       /* its place among the holdings at the start */
} Holding;

/* What a holding's whole hand may show: its ranks alone, with nobs, with a flush, and with both. */
typedef struct {
    double shares[4];
    int points;
} Shows;

typedef struct {
    uint32_t hand; /* ours, as in a holding */
    int left;      /* cards in theirs */
    int tail, count, ours, theirs;
} Node;

typedef struct {
    const Model *model;
    const Habits *habits;
    const Question *asked;
    int flush_points;
    Shows shows[MOST_HOLDINGS];
    double crib[SHOWS];
    /* By our score before the show, with one row for a win, and by theirs after it. */
    double chances[TARGET_SCORE + 1][ROW];
    bool is_known[TARGET_SCORE + 1];
} Search;

/* The factors of the other seat's odds of playing each rank on one pile. */
typedef struct {
    double alone[13]; /* 0 for a rank that does not fit */
    const float (*by_count_held)[13];
    const float (*by_top_held)[13];
} Odds;

KnownSearches *new_known_searches(void) { return calloc(1, sizeof(KnownSearches)); }

INLINE int rank_at(uint32_t ranks, int slot) { return ranks >> 8 * slot & 0xFF; }

INLINE uint32_t without(uint32_t ranks, int slot) {
    uint32_t before = ((uint32_t) 1 << 8 * slot) - 1;
    return (ranks & before) | (ranks >> 8 & ~before) | NO_RANK << 24;
}

INLINE uint32_t packed(const uint8_t ranks[4]) {
    return ranks[0] | ranks[1] << 8 | ranks[2] << 16 | (uint32_t) ranks[3] << 24;
}

INLINE bool fits(int count, uint32_t ranks) { return count + VALUES[rank_at(ranks, 0)] <= 31; }
INLINE bool is_empty(uint32_t ranks) { return rank_at(ranks, 0) == NO_RANK; }

/* The other seat's habits */

static void find_odds(const Search *search, int size, int tail, int count, bool alone, Odds *odds) {
    const Habits *habits = search->habits;
    int stage = 2 * (3 * (1 - search->asked->role) + size - 2) + alone;
    int fitting = ranks_that_fit(count);
    for (int rank = 0; rank < fitting; rank++) {
        double by_count = habits->by_count[stage][count][rank];
        int points = points_for(search->model, tail, count, rank);
        odds->alone[rank] = by_count * habits->by_tail[tail][stage][rank] * habits->by_points[stage][points];
    }
    for (int rank = fitting; rank < 13; rank++)
        odds->alone[rank] = 0;
    odds->by_count_held = habits->by_count_held[stage][count];
    odds->by_top_held = habits->by_top_held[stage][habits->tops[tail]];
}

/* Write the odds of each slot of a hand of two or three, and give their sum. */
INLINE double odds_by_slot(const Odds *odds, uint32_t ranks, int size, double by_slot[3]) {
    double total = 0;
    UNROLLED for (int slot = 0; slot < size; slot++) {
        int rank = rank_at(ranks, slot);
        double each = odds->alone[rank];
        UNROLLED for (int other = 0; other < size; other++) {
            if (other != slot) {
                each *= odds->by_count_held[rank][rank_at(ranks, other)];
                each *= odds->by_top_held[rank][rank_at(ranks, other)];
            }
        }
        by_slot[slot] = each * (!slot || rank != rank_at(ranks, slot - 1));
        total += by_slot[slot];
    }
    return total;
}

/* Write the chance of each slot, with the rare ones left out. A card must fit. */
INLINE void likely_replies(const Search *search, const Odds *odds, uint32_t ranks, int size, double shares[3]) {
    double rare = search->habits->rare * odds_by_slot(odds, ranks, size, shares), likely = 0;
    UNROLLED for (int slot = 0; slot < size; slot++)
        likely += shares[slot] *= shares[slot] > rare;
    double scale = 1 / likely;
    UNROLLED for (int slot = 0; slot < size; slot++)
        shares[slot] *= scale;
}

/* The belief */

INLINE uint32_t ranks_of(const Habits *habits, int hand) {
    return packed((const uint8_t *) habits->ranks[hand]);
}

INLINE double ways_to_deal(const Question *asked, uint32_t ranks, int left) {
    static const double SHARE_OF_ORDERS[3] = {1, 1.0 / 2, 1.0 / 3};
    double ways = 1;
    UNROLLED for (int slot = 0, alike = 0; slot < left; slot++) {
        int rank = rank_at(ranks, slot);
        alike = (alike + 1) * (slot && rank == rank_at(ranks, slot - 1));
        ways *= most(asked->unseen[rank] - alike, 0) * SHARE_OF_ORDERS[alike];
    }
    return ways;
}

/* How likely a seat that holds this hand now is to have kept and played what it did. */
INLINE double likelihood(const Search *search, const Odds odds[4], int hand, int left) {
    static const double ONE_IN[5] = {0, 1, 1.0 / 2, 1.0 / 3, 1.0 / 4};
    const Habits *habits = search->habits;
    const Question *asked = search->asked;
    double chance = 1;
    UNROLLED for (int turn = 3 - left; turn >= 0; turn--) {
        int size = 4 - turn, played = asked->their_ranks[turn], slot = 0, choices = 0;
        hand = habits->with_rank[hand][played];
        uint32_t ranks = ranks_of(habits, hand);
        if (size == 1)
            continue;
        UNROLLED for (int each = 0; each < 4; each++) {
            int rank = rank_at(ranks, each);
            bool is_new = !each || rank != rank_at(ranks, each - 1);
            slot += rank < played;
            choices += is_new & (asked->their_counts[turn] + VALUES[rank] <= 31);
        }
        double share, by_slot[3];
        if (size == 4) {
            share = habits->first_card[habits->tops[asked->their_tails[turn]]][hand][slot];
        } else {
            double total = size == 3 ? odds_by_slot(&odds[turn], ranks, 3, by_slot)
                                     : odds_by_slot(&odds[turn], ranks, 2, by_slot);
            share = by_slot[slot] / total;
        }
        chance *= (1 - habits->noise) * share + habits->noise * ONE_IN[choices];
    }
    return chance * habits->keeping[1 - asked->role][hand];
}

INLINE void find_shows(const Search *search, uint32_t ranks, int left, const double flush_shares[13], Shows *shows) {
    const Question *asked = search->asked;
    int whole[4], jacks = 0;
    double flush = asked->flush_points > 0;
    UNROLLED for (int slot = 0; slot < left; slot++) {
        int rank = whole[slot] = rank_at(ranks, slot);
        flush *= flush_shares[rank] * (!slot || rank != whole[slot - 1]);
        jacks += rank == JACK_RANK;
    }
    UNROLLED for (int slot = left; slot < 4; slot++)
        whole[slot] = asked->their_ranks[slot - left];
    double nobs = jacks && asked->nobs_unseen ? (double) jacks / asked->unseen[JACK_RANK] : 0;
    double both = nobs && asked->flush_points == 5 ? flush : 0;
    int points = search->model->show[whole[0]][whole[1]][whole[2]][whole[3]][asked->starter];
    *shows = (Shows){{1 - flush - nobs + both, nobs - both, flush - both, both}, points + asked->their_nobs};
}

/* List the other seat's likely holdings, and give how many there are. */
INLINE int believe_in(Search *search, Holding holdings[MOST_HOLDINGS], int left) {
    const Question *asked = search->asked;
    Odds odds[4];
    for (int turn = 1; turn < least(4 - left, 3); turn++) {
        int tail = asked->their_tails[turn], count = asked->their_counts[turn];
        find_odds(search, 4 - turn, tail, count, asked->they_were_alone[turn], &odds[turn]);
    }
    int size = 0, kept = 0;
    double total = 0, flush_shares[13];
    for (int hand = FIRST_OF_SIZE[left]; hand < FIRST_OF_SIZE[left + 1]; hand++) {
        uint32_t ranks = ranks_of(search->habits, hand);
        double ways = ways_to_deal(asked, ranks, left);
        if (ways > 0 && VALUES[rank_at(ranks, 0)] > asked->floor) {
            holdings[size] = (Holding){ways * likelihood(search, odds, hand, left), ranks, 0};
            total += holdings[size++].weight;
        }
    }
    double unlikely = search->habits->unlikely[left] * total / most(size, 1);
    for (int each = 0; each < size; each++) {
        holdings[kept] = holdings[each];
        kept += holdings[each].weight >= unlikely;
    }
    for (int rank = 0; rank < 13; rank++)
        flush_shares[rank] = asked->suited >> rank & 1 ? 1.0 / (left == 1 ? asked->unseen[rank] : 4) : 0;
    for (int each = 0; each < kept; each++) {
        holdings[each].root = each;
        find_shows(search, holdings[each].ranks, left, flush_shares, &search->shows[each]);
    }
    return kept;
}

/* The loops are written out for each number of cards. */
static int believe(Search *search, Holding holdings[MOST_HOLDINGS]) {
    switch (search->asked->left) {
    case 3:
        return believe_in(search, holdings, 3);
    case 2:
        return believe_in(search, holdings, 2);
    case 1:
        return believe_in(search, holdings, 1);
    default:
        return believe_in(search, holdings, 0);
    }
}

/* The end of the deal */

/* Fill in our chance over every crib, for each score that they may have after their show. */
VECTORISED static void find_chances(Search *search, int ours) {
    const Question *asked = search->asked;
    double *chances = search->chances[ours];
    bool pegged_out = ours == TARGET_SCORE, shows_out = ours + asked->show >= TARGET_SCORE;
    for (int theirs = asked->theirs; theirs < TARGET_SCORE && shows_out; theirs++)
        chances[theirs] = 1;
    for (int theirs = asked->theirs; theirs < TARGET_SCORE && !shows_out; theirs += 32) {
        int step = asked->role ? BOARD : 1; /* from one point of the crib to the next */
        const double *after = search->model->after_show[asked->role][ours + asked->show] + theirs;
        Doubles sums[8];
        CLEAR(sums);
        for (int points = 0; points < SHOWS; points++)
            EACH_PART(sums)
                sums[part] += search->crib[points] * DOUBLES(after + step * (points + asked->crib_nobs) + 4 * part);
        STORE(chances + theirs, sums);
    }
    bool wins_first = pegged_out || (shows_out && !asked->role); /* pone counts first */
    for (int theirs = TARGET_SCORE; theirs < ROW; theirs++)
        chances[theirs] = wins_first && theirs < LOST;
    search->is_known[ours] = true;
}

INLINE const double *chances_at(Search *search, int ours) {
    ours = least(ours, TARGET_SCORE);
    if (__builtin_expect(!search->is_known[ours], false))
        find_chances(search, ours);
    return search->chances[ours];
}

/* Our chance against one holding, once the play is over. If both have pegged out, they were first. */
INLINE double after_play(const Search *search, const Shows *shows, const double *chances, int theirs) {
    const double *plain = chances + (theirs < TARGET_SCORE ? theirs + shows->points : LOST);
    const double *flush = plain + search->flush_points;
    Pair sums = PAIR(shows->shares) * PAIR(plain) + PAIR(shows->shares + 2) * PAIR(flush);
    return sums[0] + sums[1];
}

/* The tree. Each function gives the sum of weight times winning chance over its holdings. */

static double our_turn(Search *search, const Node *node, const Holding *holdings, int size);
static double their_turn(Search *search, const Node *node, const Holding *holdings, int size, bool we_played);

static double at_the_end(Search *search, const Node *node, const Holding *holdings, int size) {
    const double *chances = chances_at(search, node->ours);
    double total = 0;
    for (const Holding *holding = holdings; holding < holdings + size; holding++)
        total += holding->weight * after_play(search, &search->shows[holding->root], chances, node->theirs);
    return total;
}

/* Put a rank on the pile, and give what it pegs. */
INLINE int lay(const Search *search, Node *node, int rank) {
    int points = points_for(search->model, node->tail, node->count, rank);
    node->tail = search->model->next_tail[node->tail][rank];
    node->count += VALUES[rank];
    return points;
}

static double we_play(Search *search, const Node *before, int slot, const Holding *holdings, int size) {
    Node node = *before;
    node.ours += lay(search, &node, rank_at(node.hand, slot));
    node.hand = without(node.hand, slot);
    if (node.ours >= TARGET_SCORE)
        return at_the_end(search, &node, holdings, size);
    return their_turn(search, &node, holdings, size, true);
}

static double our_turn(Search *search, const Node *node, const Holding *holdings, int size) {
    if (!fits(node->count, node->hand))
        return their_turn(search, node, holdings, size, false);
    double best = we_play(search, node, 0, holdings, size);
    for (int slot = 1; slot < 4 && node->count + VALUES[rank_at(node->hand, slot)] <= 31; slot++) {
        if (rank_at(node->hand, slot) != rank_at(node->hand, slot - 1)) {
            double value = we_play(search, node, slot, holdings, size);
            best = value > best ? value : best;
        }
    }
    return best;
}

static double they_cannot(Search *search, const Node *before, const Holding *holdings, int size, bool we_played) {
    if (fits(before->count, before->hand))
        return our_turn(search, before, holdings, size);
    Node node = *before;
    node.ours += node.count < 31 && we_played;
    node.theirs += node.count < 31 && !we_played;
    node.tail = node.count = 0;
    if (most(node.ours, node.theirs) >= TARGET_SCORE || (is_empty(node.hand) && !node.left))
        return at_the_end(search, &node, holdings, size);
    return we_played ? their_turn(search, &node, holdings, size, true) : our_turn(search, &node, holdings, size);
}

/* The pile on which they play their last card, and the scores at the end but for what that pegs. */
typedef struct {
    const int8_t *tail_points, *last_points;
    const double *chances; /* at our score */
    int theirs;
} LastPile;

/* How the play ends once they have one card left and we have no choice. Most of a search's
   positions are such, so they are worked out in one step. */
typedef struct {
    LastPile piles[2]; /* if their card does not fit this count, and if it does */
    int fitting;       /* the number of ranks that do */
} Ending;

INLINE LastPile last_pile(Search *search, int tail, int count, int ours, int theirs) {
    const Model *model = search->model;
    return (LastPile){model->tail_points[tail], model->last_points[count], chances_at(search, ours), theirs};
}

/* Find the ending after they play a rank and keep one card, while we hold at most one. */
INLINE void find_ending(Search *search, Node node, int rank, Ending *ending) {
    int ours = node.ours, theirs = node.theirs + lay(search, &node, rank), last = rank_at(node.hand, 0);
    if (!fits(node.count, node.hand)) {
        bool holds = last != NO_RANK, go = node.count < 31;
        int lead = search->model->next_tail[0][last];
        ending->piles[0] = last_pile(search, lead, holds * VALUES[last], ours, theirs + go);
        ending->piles[1] = last_pile(search, node.tail, node.count, ours + holds, theirs);
        ending->fitting = ranks_that_fit(node.count);
        return;
    }
    ours += lay(search, &node, last);
    bool go = node.count < 31;
    /* If we peg out and they have not, their last card must not seem to beat us to it. */
    bool we_are_first = ours + go >= TARGET_SCORE && theirs < TARGET_SCORE;
    ending->piles[0] = last_pile(search, 0, 0, ours + go, theirs - we_are_first);
    ending->piles[1] = last_pile(search, node.tail, node.count, ours, theirs);
    ending->fitting = ours >= TARGET_SCORE ? 0 : ranks_that_fit(node.count);
}

INLINE double value_ending(const Search *search, const Ending *ending, int rank, const Shows *shows) {
    const LastPile *pile = &ending->piles[rank < ending->fitting];
    int theirs = pile->theirs + pile->tail_points[rank] + pile->last_points[rank];
    return after_play(search, shows, pile->chances, theirs);
}

/* Their turn with two cards, where we hold at most one. Each holding has a card that fits. */
static double their_last_two(Search *search, const Node *node, const Holding *holdings, int size, const Odds *odds) {
    Ending endings[13];
    int fitting = ranks_that_fit(node->count);
    double total = 0, shares[3];
    for (int rank = 0; rank < fitting; rank++)
        find_ending(search, *node, rank, &endings[rank]);
    for (const Holding *holding = holdings; holding < holdings + size; holding++) {
        const Shows *shows = &search->shows[holding->root];
        int low = rank_at(holding->ranks, 0), high = rank_at(holding->ranks, 1);
        double value = value_ending(search, &endings[low], high, shows);
        if (high < fitting) {
            likely_replies(search, odds, holding->ranks, 2, shares);
            value = shares[0] * value + shares[1] * value_ending(search, &endings[high], low, shows);
        }
        total += holding->weight * value;
    }
    return total;
}

INLINE double they_play(Search *search, Node node, int rank, const Holding *rest, int size) {
    node.theirs += lay(search, &node, rank);
    node.left--;
    return node.theirs < TARGET_SCORE ? our_turn(search, &node, rest, size) : 0;
}

/* Their turn with two or three cards. Each holding has a card that fits. */
INLINE double split(Search *search, const Node *node, const Holding *holdings, int size, const Odds *odds, int left) {
    Holding by_reply[13][MOST_REPLIES + 1];
    int sizes[13] = {0};
    double total = 0, shares[3];
    for (const Holding *holding = holdings; holding < holdings + size; holding++) {
        likely_replies(search, odds, holding->ranks, left, shares);
        UNROLLED for (int slot = 0; slot < left; slot++) {
            int rank = rank_at(holding->ranks, slot);
            double weight = holding->weight * shares[slot];
            by_reply[rank][sizes[rank]] = (Holding){weight, without(holding->ranks, slot), holding->root};
            sizes[rank] += shares[slot] > 0;
        }
    }
    for (int rank = 0; rank < 13; rank++)
        if (sizes[rank])
            total += they_play(search, *node, rank, by_reply[rank], sizes[rank]);
    return total;
}

static double they_choose(Search *search, const Node *node, const Holding *holdings, int size, bool alone) {
    Odds odds;
    find_odds(search, node->left, node->tail, node->count, alone, &odds);
    if (node->left == 3)
        return split(search, node, holdings, size, &odds, 3);
    if (rank_at(node->hand, 1) == NO_RANK)
        return their_last_two(search, node, holdings, size, &odds);
    return split(search, node, holdings, size, &odds, 2);
}

static double their_turn(Search *search, const Node *node, const Holding *holdings, int size, bool we_played) {
    /* Holdings are in order of their lowest card, so those that cannot play come last. */
    int playing = size;
    while (playing && !fits(node->count, holdings[playing - 1].ranks))
        playing--;
    double total = playing < size ? they_cannot(search, node, holdings + playing, size - playing, we_played) : 0;
    if (playing && node->left > 1)
        return total + they_choose(search, node, holdings, playing, !we_played || is_empty(node->hand));
    for (int each = 0; each < playing; each++) {
        Holding none = {holdings[each].weight, without(holdings[each].ranks, 0), holdings[each].root};
        total += they_play(search, *node, rank_at(holdings[each].ranks, 0), &none, 1);
    }
    return total;
}

static bool answer(const Champion *champion, const Question *asked, double by_rank[13]) {
    Search search;
    Holding holdings[MOST_HOLDINGS];
    search.model = &champion->model;
    search.habits = &champion->habits;
    search.asked = asked;
    search.flush_points = asked->flush_points;
    memset(search.is_known, 0, sizeof search.is_known);
    const float *crib = search.model->cribs[asked->role][asked->thrown[0]][asked->thrown[1]][asked->starter];
    double whole = 0, total = 0;
    for (int points = 0; points < SHOWS; points++)
        whole += crib[points];
    for (int points = 0; points < SHOWS; points++)
        search.crib[points] = crib[points] / whole;
    int size = believe(&search, holdings);
    for (int each = 0; each < size; each++)
        total += holdings[each].weight;
    if (!size)
        return false;

    Node node = {packed(asked->hand), asked->left, asked->tail, asked->count, asked->ours, asked->theirs};
    double chances[4];
    for (int slot = 0; slot < 4 && asked->count + VALUES[asked->hand[slot]] <= 31; slot++) {
        bool repeats = slot && asked->hand[slot] == asked->hand[slot - 1];
        chances[slot] = repeats ? chances[slot - 1] : we_play(&search, &node, slot, holdings, size) / total;
        for (int other = 0; other < slot; other++)
            if (fabs(chances[other] - chances[slot]) < 2e-14)
                chances[slot] = chances[other];
        by_rank[asked->hand[slot]] = rounded(chances[slot], 1e13);
    }
    return true;
}

static void put_question(const SeatView *view, const Position *at, Question *asked) {
    const Seat *they = &at->seats[1];
    int needs[3], thrown[2], suit = __builtin_ctzll(they->laid) % 4;
    CardSet nobs = only_card(4 * JACK_RANK + view->starter % 4);
    CardSet seen = view->hand | view->thrown | at->seats[0].laid | they->laid | only_card(view->starter);
    find_needs(view, needs);
    list_cards(view->thrown, thrown);
    *asked = (Question){
        .tail = at->tail,
        .hand = {at->hand[0], at->hand[1], at->hand[2], at->hand[3]},
        .thrown = {thrown[0] / 4, thrown[1] / 4},
        .role = view->seat == view->dealer,
        .ours = TARGET_SCORE - needs[0],
        .theirs = TARGET_SCORE - needs[1],
        .show = at->show,
        .starter = view->starter / 4,
        .count = at->count,
        .left = 4 - they->played,
        .floor = they->floor,
        .crib_nobs = (view->thrown & nobs) != 0,
        .their_nobs = (they->laid & nobs) != 0,
        .nobs_unseen = !(seen & nobs),
        .flush_points = they->laid & ~(CLUBS << suit) ? 0 : 4 + (suit == view->starter % 4),
    };
    for (int turn = 0; turn < they->played; turn++) {
        asked->their_ranks[turn] = they->turns[turn].rank;
        asked->their_tails[turn] = they->turns[turn].tail;
        asked->their_counts[turn] = they->turns[turn].count;
        asked->they_were_alone[turn] = they->turns[turn].alone;
    }
    CardSet ruled_out = asked->left == 1 ? seen : they->laid;
    for (int rank = 0; rank < 13; rank++) {
        asked->unseen[rank] = at->unseen[rank];
        asked->suited |= (asked->flush_points && !(ruled_out & only_card(4 * rank + suit))) << rank;
    }
}

static Searched *place_for(KnownSearches *known, const Question *asked) {
    uint64_t words[sizeof *asked / 8], hash = 0;
    _Static_assert(sizeof words == sizeof *asked, "a question is a whole number of words");
    memcpy(words, asked, sizeof words);
    for (size_t word = 0; word < sizeof words / 8; word++)
        hash = mixed(hash, words[word]);
    return &known->by_hash[hash >> 32 & (SEARCHES - 1)];
}

bool weigh_by_search(Champion *champion, const SeatView *view, Judgement *found) {
    Position at;
    Searched fresh, *searched = &fresh;
    find_position(&champion->model, view, &at);
    put_question(view, &at, &fresh.question);
    if (champion->searches)
        searched = place_for(champion->searches, &fresh.question);
    if (searched == &fresh || memcmp(&searched->question, &fresh.question, sizeof(Question))) {
        if (!answer(champion, &fresh.question, fresh.by_rank))
            return false;
        *searched = fresh;
    }
    list_plays(view, &at, searched->by_rank, found);

    /* Of equal cards, the one that pegs most comes first. */
    double points[4];
    for (int each = 0; each < found->size; each++)
        points[each] = points_for(&champion->model, at.tail, at.count, __builtin_ctzll(found->moves[each]) / 4);
    sort_moves(found, points);
    return true;
}
