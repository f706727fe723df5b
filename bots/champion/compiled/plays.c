/* This mirrors `plays.py`: a net's judgement of each card, with two players. */

#include "weighing.h"

static const int NEEDS[8] = {1, 2, 3, 4, 5, 6, 8, 11};

/* What a position's options have in common. */
typedef struct {
    int needs[3];
    int left; /* cards in their hand */
    double belief[13];
    double their_show;
    double up[13]; /* our chance if the play stopped after we pegged that many more */
    double scale, gain[13], loss[13];
} Prospect;

static double logit(double chance) { return log((chance + 0.01) / (1.01 - chance)); }

static bool passed_up(const Model *model, const Seat *seat, int rank) {
    for (const Turn *turn = seat->turns; turn < seat->turns + seat->played; turn++) {
        int pegged = points_for(model, turn->tail, turn->count, turn->rank);
        if (points_for(model, turn->tail, turn->count, rank) > pegged)
            return true;
    }
    return false;
}

static void believe(const Model *model, const SeatView *view, const Position *at, Prospect *ahead) {
    const Seat *they = &at->seats[1];
    int role = view->seat != view->dealer;
    int first = played_rank(they, 0), second = played_rank(they, 1), third = played_rank(they, 2);
    double total = 0;
    ahead->left = 4 - they->played;
    ahead->their_show = likely_show_of(model, role, they, view->starter / 4);
    for (int rank = 0; rank < 13; rank++) {
        double odds = model->keep_odds[role][first][second][third][rank] * at->unseen[rank];
        odds *= ahead->left && VALUES[rank] > they->floor;
        ahead->belief[rank] = passed_up(model, they, rank) ? 0.3 * odds : odds;
        total += ahead->belief[rank];
    }
    for (int rank = 0; rank < 13; rank++)
        ahead->belief[rank] /= total + 1e-9;
}

static void value_points(const Model *model, const SeatView *view, const Position *at, Prospect *ahead) {
    int role = view->seat == view->dealer, starter = view->starter / 4, thrown[2];
    list_cards(view->thrown, thrown);
    find_needs(view, ahead->needs);
    double crib = model->crib_mean[role][thrown[0] / 4][thrown[1] / 4][starter];
    crib -= model->any_crib_mean[starter];
    double ours = TARGET_SCORE - ahead->needs[0] + at->show + crib * role;
    double theirs = TARGET_SCORE - ahead->needs[1] + ahead->their_show;
    theirs = theirs - model->hand_mean[1 - role][starter] + crib * (1 - role);
    int we = (int) clip(rint(ours), 0, BOARD - 13), they = (int) clip(rint(theirs), 0, BOARD - 13);

    const float (*board)[BOARD] = model->before_crib_too[role][starter];
    double down[13], weight = 1, spread = 0, whole = 0;
    for (int points = 0; points < 13; points++, weight *= 0.7) {
        ahead->up[points] = points >= ahead->needs[0] ? 1 : board[we + points][they];
        down[points] = points >= ahead->needs[1] ? 0 : board[we][they + points];
        double gap = ahead->up[points] - down[points];
        spread += weight * gap * gap;
        whole += weight * 4 * points * points;
    }
    ahead->scale = sqrt(spread / whole) + 0.003;
    for (int points = 0; points < 13; points++) {
        ahead->gain[points] = (ahead->up[points] - ahead->up[0]) / ahead->scale;
        ahead->loss[points] = (ahead->up[0] - down[points]) / ahead->scale;
    }
}

static void describe_position(Features *row, const SeatView *view, const Position *at, const Prospect *ahead) {
    const Seat *they = &at->seats[1];
    int played[14] = {0};
    for (int turn = 0; turn < 3; turn++)
        played[played_rank(they, turn)]++;
    begin(row);
    put(row, view->seat == view->dealer ? 1 : -1);
    put_one_hot(row, view->starter / 4, 13);
    put_one_hot(row, at->pile[0], 13);
    put_one_hot(row, at->pile[1], 13);
    for (int rank = 0; rank < 13; rank++)
        put(row, played[rank]);
    for (int rank = 0; rank < 13; rank++)
        put(row, 5 * ahead->belief[rank]);
    put_one_hot(row, ahead->left, 5);
    put(row, they->said_go);
    for (int each = 0; each < 6; each++)
        put(row, ahead->gain[SAMPLED[each]] / SAMPLED[each]);
    for (int each = 0; each < 6; each++)
        put(row, ahead->loss[SAMPLED[each]] / SAMPLED[each]);
    for (int side = 0; side < 2; side++)
        for (int each = 0; each < 8; each++)
            put(row, ahead->needs[side] <= NEEDS[each]);
    for (int each = 0; each < 6; each++)
        put(row, ahead->needs[0] - at->show < NEEDS[each]);
    put(row, clip((ahead->needs[1] - ahead->their_show) / 8, -1, 2));
    put(row, logit(ahead->up[0]) / 2);
    put(row, log(ahead->scale) + 4);
}

/* Write an option's features, and give the risk of the reply to it. */
static double describe_option(
    Features *row, const Model *model, const Position *at, const Prospect *ahead, const Option *option
) {
    /* Each of these is a sum over their replies, weighted by the belief. */
    double by_points[13] = {0}, at_risk = 0, answers[2] = {0}, answer_wins = 0, blocks = 0;
    for (int rank = 0; rank < 13 && option->follow[rank] >= 0; rank++) {
        double share = ahead->belief[rank];
        int reply = least(option->follow[rank], 12), answer = 0;
        int tail = model->next_tail[option->tail][rank], count = option->count + VALUES[rank];
        for (int slot = 0; slot < 3; slot++)
            answer = most(answer, points_for(model, tail, count, option->rest[slot]));
        by_points[reply] += share;
        at_risk += share * ahead->loss[reply];
        answers[reply > 0] += share * answer;
        answer_wins += share * (answer >= ahead->needs[0] - option->points);
        blocks += share * (count < 31 && count + VALUES[option->rest[0]] > 31);
    }
    double at_least[14] = {0};
    for (int points = 12; points >= 0; points--)
        at_least[points] = at_least[points + 1] + by_points[points];

    double says_go = 1 - any_of(ahead->left, at_least[0]);
    double per_reply = any_of(ahead->left, at_least[2]) / (at_least[1] + 1e-6);
    double risk = per_reply * at_risk;
    put_option(row, at, option);
    put(row, fmin(ahead->gain[option->points] / 2, 4));
    put(row, fmin(risk, 4));
    for (int each = 1; each < 5; each++)
        put(row, 3 * any_of(ahead->left, at_least[SAMPLED[each]]));
    put(row, 3 * any_of(ahead->left, at_least[least(ahead->needs[1], 13)]));
    put(row, says_go);
    put(row, says_go * (option->then >= 0));
    put(row, says_go * most(option->then, 0));
    put(row, per_reply * answers[1]);
    put(row, answers[0] / (by_points[0] + 1e-6) * (1 - says_go));
    put(row, 3 * answer_wins);
    put(row, blocks);
    return risk;
}

void weigh_plays(const Champion *champion, const SeatView *view, Judgement *found) {
    const Model *model = &champion->model;
    Position at;
    Prospect ahead;
    Features row;
    Option options[4];
    double shared[WIDE], outputs[MOST_OUTPUTS], merits[4], level = 0, by_rank[13];
    find_position(model, view, &at);
    believe(model, view, &at, &ahead);
    value_points(model, view, &at, &ahead);
    describe_position(&row, view, &at, &ahead);
    see_position(&model->pegging, &row, shared);

    int size = list_options(model, &at, options);
    for (int each = 0; each < size; each++) {
        int points = options[each].points;
        double risk = describe_option(&row, model, &at, &ahead, &options[each]);
        score_option(&model->pegging, shared, &row, outputs);
        merits[each] = (ahead.gain[points] - risk + outputs[0]) * ahead.scale;
        level += sigmoid(logit(ahead.up[points]) + outputs[1]) - merits[each];
    }
    for (int each = 0; each < size; each++) {
        double chance = softly_bent(merits[each] + level / size);
        chance = 0.9999 * chance + 1e-6 * tanh(merits[each]) + 1e-5;
        bool wins = options[each].points >= ahead.needs[0];
        by_rank[options[each].rank] = wins ? 1 : rounded(chance, 1e10);
    }
    list_plays(view, &at, by_rank, found);
}
