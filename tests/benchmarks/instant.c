/* A bot that takes no time: it answers from the request's `random`. */
#include <stdio.h>
#include <string.h>

static char in[1 << 18], line[4098], replies[1 << 16], *out = replies;

/* The value of the first field after `at` whose name ends in `ending`, which is three letters. */
static const char *field(const char *at, const char *ending) {
    do at = strchr(at, '=') + 1;
    while (memcmp(at - 4, ending, 3));
    return at;
}

static void put(const char *text, size_t size) {
    memcpy(out, text, size);
    out += size;
}

static void answer(void) {
    int plays = line[0] == 'p';
    const char *game = field(line, "ame"), *cards = field(game, plays ? "gal" : "and");
    const char *digit = field(cards, "dom");
    unsigned size = (strchr(cards, ' ') - cards + 1) / 3, random = 0;
    while (*digit != ' ') random = 10 * random + (*digit++ - '0');
    plays ? put("play ", 5) : put("discard ", 8);
    put(cards + 3 * (random % size), 2);
    if (!plays && size == 6) {
        put(" ", 1);
        put(cards + 3 * ((random % 6 + 1 + random / 6 % 5) % 6), 2);
    }
    put(" game=", 6);
    put(game, strchr(game, ' ') - game);
    put("\n", 1);
    if (*field(digit, "ore") == '0') { /* more=0 */
        fwrite(replies, 1, out - replies, stdout);
        out = replies;
    }
}

int main(void) {
    setvbuf(stdin, in, _IOFBF, sizeof in);
    setvbuf(stdout, NULL, _IONBF, 0);
    while (fgets(line, sizeof line, stdin) && line[0] != 'q') {
        if (line[0] == 'h') fputs("ready tables=256\n", stdout);
        else answer();
    }
    return 0;
}
