/* A bot that takes no time: it answers from the request's `random`. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *field(const char *line, const char *key) { return strstr(line, key) + strlen(key); }

int main(void) {
    static char line[4098], in[1 << 18], out[1 << 18];
    setvbuf(stdin, in, _IOFBF, sizeof in);
    setvbuf(stdout, out, _IOFBF, sizeof out);
    while (fgets(line, sizeof line, stdin) && line[0] != 'q') {
        if (line[0] == 'h') {
            puts("ready tables=256");
            fflush(stdout);
            continue;
        }
        int plays = line[0] == 'p';
        const char *cards = field(line, plays ? " legal=" : " hand="), *game = field(line, " game=");
        long size = (strcspn(cards, " ") + 1) / 3, random = atol(field(cards, " random="));
        fputs(plays ? "play " : "discard ", stdout);
        fwrite(cards + 3 * (random % size), 1, 2, stdout);
        if (!plays && size == 6) {
            putchar(' ');
            fwrite(cards + 3 * ((random % 6 + 1 + random / 6 % 5) % 6), 1, 2, stdout);
        }
        fputs(" game=", stdout);
        fwrite(game, 1, strcspn(game, " "), stdout);
        putchar('\n');
        if (*field(cards, " more=") == '0') fflush(stdout);
    }
    return 0;
}
