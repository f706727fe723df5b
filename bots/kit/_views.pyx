"""This mirrors `views.py`. It reads a line as the referee writes it, and hands over any other."""

from bots.kit import views
from referee.cribbage import Rules

from libc.string cimport memcmp, memset, strlen, strncmp, strspn, strstr

from referee.fast.cards cimport (
    NO_CARD, Card, Cards, characters, is_ascii, only, read_card, size_of, value,
)
from referee.fast.deck cimport TOKEN
from referee.fast.game cimport (
    GO, MAX_HISTORY, PLAY, RESET, THROW, Deal, Game, left_of, note, throw_size,
)
from referee.fast.lines cimport put_request
from referee.fast.scoring cimport MAX_COUNT, playable
from referee.fast.text cimport MAX_LINE
from referee.fast.views cimport view_of

cdef dict RULES = {}  # by players and target

cdef struct Reader:
    const char* at  # in a text that ends with a zero, or NULL once something is amiss
    Cards seen


cdef bint skip(Reader* reader, const char* words) noexcept:
    cdef bint there = reader.at != NULL and not strncmp(reader.at, words, strlen(words))
    if there:
        reader.at += strlen(words)
    return there


cdef int number(Reader* reader, const char* before, int below) noexcept:
    cdef long long read = 0
    if not skip(reader, before) or not c"0" <= reader.at[0] <= c"9":
        read = below
    while read < below and c"0" <= reader.at[0] <= c"9":
        read, reader.at = 10 * read + reader.at[0] - c"0", reader.at + 1
    if read >= below:
        reader.at, read = NULL, 0
    return read


cdef Card new_card(Reader* reader, const char* before) noexcept:
    cdef Card card = read_card(reader.at) if skip(reader, before) and reader.at[0] else NO_CARD
    if card == NO_CARD or reader.seen & only(card):
        reader.at = NULL
        return 0
    reader.at, reader.seen = reader.at + 2, reader.seen | only(card)
    return card


cdef Cards new_cards(Reader* reader, const char* before) noexcept:
    cdef Cards cards = only(new_card(reader, before))
    while reader.at and reader.at[0] == c",":
        cards |= only(new_card(reader, ","))
    return cards


cdef bint read_play(Reader* reader, Game* game) noexcept:
    cdef Deal* deal = game.deal
    cdef int[4] laid = [0, 0, 0, 0]
    cdef int seat, what, leader = game.turn
    deal.thrown[game.turn] = new_cards(reader, " thrown=")
    deal.cards.starter, deal.starter_turned = new_card(reader, " starter="), True
    reader.at = strstr(reader.at, " history=") if reader.at else NULL
    skip(reader, " history=")
    while reader.at and reader.at[0] != c" " and deal.events < MAX_HISTORY and deal.played < 16:
        if skip(reader, "reset"):
            seat, what, game.count, game.pile_size = 0, RESET, 0, 0
        else:
            seat = number(reader, "", game.players)
            what = GO if skip(reader, ":go") else new_card(reader, ":")
        if what < GO:
            leader = leader if deal.played else seat
            deal.plays[deal.played], laid[seat] = what, laid[seat] + 1
            deal.played, game.pile_size = deal.played + 1, game.pile_size + 1
            game.count += value(what)
        if game.count > MAX_COUNT or laid[seat] > 4:
            return False
        note(game, seat, what)
        skip(reader, ",")
    game.legal = playable(game.hands[game.turn], game.count)
    if size_of(game.hands[game.turn]) + laid[game.turn] != 4 or not game.legal:
        return False
    return leader == left_of(game, deal.dealer) and size_of(deal.thrown[game.turn]) == throw_size(game)


cdef bint read_position(const char* line, Game* game) noexcept:
    cdef Reader reader = Reader(strstr(line, " deal="), 0)
    game.number = number(&reader, " deal=", 1000)
    game.turn, game.deal.dealer = number(&reader, " seat=", 4), number(&reader, " dealer=", 4)
    game.scores[0], game.players = number(&reader, " scores=", game.target), 1
    while game.players < 4 and skip(&reader, ","):
        game.scores[game.players], game.players = number(&reader, "", game.target), game.players + 1
    game.hands[game.turn] = new_cards(&reader, " hand=")
    if game.players <= max(1, game.turn, game.deal.dealer):
        return False
    if game.players == 4 and (game.scores[0] != game.scores[2] or game.scores[1] != game.scores[3]):
        return False
    if game.phase == PLAY:
        return read_play(&reader, game) and reader.at != NULL
    return size_of(game.hands[game.turn]) == 4 + throw_size(game) and reader.at != NULL


cdef bint is_as_written(str line, const Game* game) noexcept:
    """Whether the referee would write this very line, whatever its token and last two numbers."""
    cdef char[MAX_LINE] written
    cdef const char* token = characters(line) + (10 if game.phase == PLAY else 13)
    cdef Py_ssize_t size = put_request(written, game, token, 0) - 1 - written
    if len(line) < size or memcmp(written, characters(line), size):
        return False
    cdef Reader rest = Reader(characters(line) + size, 0)
    rest.at += strspn(rest.at, "0123456789")
    if rest.at and rest.at[0]:
        number(&rest, " more=", 1 << 20)
    return rest.at == characters(line) + len(line) and strspn(token, "0123456789abcdef") == TOKEN


cdef bint read_request(Game* game, Deal* deal, bint playing, object line, object target) noexcept:
    """Fill in what the line's seat knows, and say whether the referee would write that line."""
    memset(game, 0, sizeof(Game))
    memset(deal, 0, sizeof(Deal))
    game.deal, game.phase = deal, PLAY if playing else THROW
    if type(line) is not str or not is_ascii(line) or len(line) <= 40:
        return False
    if type(target) is not int or not 1 <= target <= 1000:
        return False
    game.target = target
    return read_position(characters(line), game) and is_as_written(line, game)


def read_view(playing, line, target):
    cdef Game game
    cdef Deal deal
    if not read_request(&game, &deal, playing, line, target):
        return views.read_view(playing, line, target)
    key = 8 * game.target + game.players
    rules = RULES.get(key) or RULES.setdefault(key, Rules(game.players, target))
    return view_of(&game, rules, game.turn)
