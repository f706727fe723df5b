/* A cribbage bot. Standard output is for the referee; debug on standard error. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A card is a number from 0 (AC) to 51 (KS). */
static const char RANKS[] = "A23456789TJQK", SUITS[] = "CDHS";
enum { JACK = 11 };
static int rank(int card) { return card / 4 + 1; }
static int suit(int card) { return card % 4; }
static int value(int card) { return rank(card) < 10 ? rank(card) : 10; }

typedef struct {
    int size, card[16];
} Cards;

/* The value of a request's field, which runs to the next space; "" if there is none. */
static const char *field(const char *request, const char *name) {
    size_t length = strlen(name);
    for (const char *at = strchr(request, ' '); at; at = strchr(at + 1, ' '))
        if (!strncmp(at + 1, name, length) && at[length + 1] == '=') return at + length + 2;
    return "";
}

static Cards cards(const char *request, const char *name) {
    Cards list = {0};
    const char *text = field(request, name);
    for (size_t at = 0, end = strcspn(text, " \r\n"); at + 1 < end; at += 3)
        list.card[list.size++] =
            4 * (strchr(RANKS, text[at]) - RANKS) + (strchr(SUITS, text[at + 1]) - SUITS);
    return list;
}

/* The show of four cards and the starter. */
static int show_points(const int *hand, int starter, int is_crib) {
    int held[15] = {0}, ways[16] = {1}, points = 0, suited = 0;
    for (int i = 0; i < 5; i++) {
        int card = i < 4 ? hand[i] : starter;
        points += 2 * held[rank(card)]++; /* a pair with each earlier card of its rank */
        for (int sum = 15; sum >= value(card); sum--) ways[sum] += ways[sum - value(card)];
    }
    points += 2 * ways[15];
    for (int r = 1, length = 0, runs = 1; r <= 14; r++) {
        if (!held[r] && length >= 3) points += length * runs;
        length = held[r] ? length + 1 : 0;
        runs = held[r] ? runs * held[r] : 1;
    }
    for (int i = 0; i < 4; i++) {
        suited += suit(hand[i]) == suit(hand[0]);
        points += rank(hand[i]) == JACK && suit(hand[i]) == suit(starter);
    }
    if (suited == 4) points += suit(starter) == suit(hand[0]) ? 5 : is_crib ? 0 : 4;
    return points;
}

/* What a card pegs on the pile, without any go. */
static int pegging_points(Cards pile, int card) {
    int count = value(card), same = 1, run = 0, low = rank(card), high = low, seen = 1 << low;
    for (int i = 0; i < pile.size; i++) count += value(pile.card[i]);
    while (same <= pile.size && rank(pile.card[pile.size - same]) == rank(card)) same++;
    for (int length = 2; length <= pile.size + 1; length++) {
        int r = rank(pile.card[pile.size + 1 - length]);
        if (seen & 1 << r) break;
        seen |= 1 << r;
        if (r < low) low = r;
        if (r > high) high = r;
        if (length >= 3 && high - low == length - 1) run = length;
    }
    return 2 * (count == 15 || count == 31) + same * (same - 1) + run;
}

/* IMPROVE ME: keeps the best hand on average, and ignores the crib.
 * Fields: hand, throw, seat, dealer, scores, random. */
static Cards choose_discard(const char *request) {
    Cards hand = cards(request, "hand"), best = {0};
    int two = atoi(field(request, "throw")) == 2, most = -1, dealt[52] = {0};
    for (int i = 0; i < hand.size; i++) dealt[hand.card[i]] = 1;
    for (int i = 0; i < hand.size; i++)
        for (int j = i + two; j < (two ? hand.size : i + 1); j++) {
            int kept[4], size = 0, total = 0;
            for (int k = 0; k < hand.size; k++)
                if (k != i && k != j) kept[size++] = hand.card[k];
            for (int starter = 0; starter < 52; starter++)
                if (!dealt[starter]) total += show_points(kept, starter, 0);
            if (total > most) {
                most = total;
                best = (Cards){1 + two, {hand.card[i], hand.card[j]}};
            }
        }
    return best;
}

/* IMPROVE ME: pegs the most at once, the highest rank on a tie, and ignores the reply.
 * Fields: legal, pile, count, hand, thrown, starter, history, seat, dealer, scores, random. */
static int choose_play(const char *request) {
    Cards legal = cards(request, "legal"), pile = cards(request, "pile");
    int best = 0, most = -1;
    for (int i = 0; i < legal.size; i++) {
        int worth = 100 * pegging_points(pile, legal.card[i]) + rank(legal.card[i]);
        if (worth > most) {
            most = worth;
            best = legal.card[i];
        }
    }
    return best;
}

static void reply(const char *verb, Cards move, const char *request) {
    const char *game = field(request, "game");
    printf("%s", verb);
    for (int i = 0; i < move.size; i++)
        printf(" %c%c", RANKS[rank(move.card[i]) - 1], SUITS[suit(move.card[i])]);
    printf(" game=%.*s\n", (int)strcspn(game, " \r\n"), game);
}

int main(void) {
    char line[4098];
    while (fgets(line, sizeof line, stdin) && strncmp(line, "quit", 4)) {
        if (!strncmp(line, "hello ", 6)) puts("ready tables=256");
        if (!strncmp(line, "discard ", 8)) reply("discard", choose_discard(line), line);
        if (!strncmp(line, "play ", 5)) reply("play", (Cards){1, {choose_play(line)}}, line);
        /* At the end of a batch, and on the way so that the first reply is never late. */
        if (atoi(field(line, "more")) % 16 == 0) fflush(stdout);
    }
    return 0;
}
