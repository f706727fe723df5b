"""A quick `Replay.decisions`, for a sound game that is logged as the arena logs it."""

from referee.formats.log import LogError, read_deals

from cpython.mem cimport PyMem_Free
from libc.string cimport memset

from referee.fast.cards cimport (
    NO_CARD, Card, Cards, characters, is_ascii, lowest, names_of, only, read_card, size_of,
)
from referee.fast.deck cimport SEED, draw_randoms, put_token
from referee.fast.game cimport (
    OVER, PLAY, THROW, DealtCards, Game, apply, deal_cards, is_legal, left_of, scores_of,
    throw_size,
)
from referee.fast.lines cimport points_of_seat, put_request
from referee.fast.tables cimport Table, random_of
from referee.fast.text cimport MAX_LINE, ascii_text
from referee.fast.views cimport view_of


cdef int read_row(object text, Card* cards, int most) except -2:
    """Gives how many cards there are, or -1 unless they are spelt as the arena spells them."""
    if text is None or text == "":
        return 0
    cdef Py_ssize_t size = (len(<str?> text) + 1) // 3
    if not is_ascii(text) or len(<str> text) != 3 * size - 1 or size > most:
        return -1
    for index in range(size):
        cards[index] = read_card(characters(text) + 3 * index)
        if cards[index] == NO_CARD or (index and characters(text)[3 * index - 1] != c" "):
            return -1
    return size


cdef Cards read_set(object text, int size) except? 0:
    """Empty unless the text is that many different cards."""
    cdef Card[6] cards
    cdef Cards found = 0
    for index in range(read_row(text, cards, size)):
        found |= only(cards[index])
    return found if size_of(found) == size else 0


cdef bint read_dealt(object logged, int players, DealtCards* cards) except -1:
    cdef int size = 6 if players == 2 else 5
    cdef Cards starter = read_set(logged.starter, 1), extra = read_set(logged.extra, 1)
    cdef Cards dealt = starter | extra
    if len(logged.hands) != players or len(logged.thrown) != players or not starter:
        return False
    memset(cards, 0, sizeof(DealtCards))
    for seat in range(players):
        cards.hands[seat] = read_set(logged.hands[seat], size)
        dealt |= cards.hands[seat]
    cards.starter, cards.extra = lowest(starter), lowest(extra) if extra else NO_CARD
    if (logged.extra is None) == (players == 3) or (extra != 0) != (players == 3):
        return False
    return size_of(dealt) == players * size + 1 + (players == 3)


cdef bint play_deal(Table* table, object logged, list decisions, object rules) except -1:
    """Make a deal's moves, and say whether they end it on the logged scores."""
    cdef Game* game = &table.game
    cdef Card[16] plays
    cdef char[MAX_LINE] line
    cdef int size = read_row(logged.plays, plays, 16)
    cdef Cards move
    while game.phase == THROW or (game.phase == PLAY and game.deal.played < size):
        if game.phase == THROW:
            move = read_set(logged.thrown[game.turn], throw_size(game))
        else:
            move = only(plays[game.deal.played])
        if not is_legal(game, move):
            return False
        if size_of(game.legal) != 1:
            end = put_request(line, game, table.tokens[game.turn], random_of(table))
            asked = view_of(game, rules, game.turn)
            decisions.append((asked, ascii_text(line, end - line), names_of(move)))
        apply(game, move)
    return game.phase != PLAY and game.deal.played == size and scores_of(game) == logged.scores


cdef list play_deals(Table* table, object record, const char* seed, object rules):
    cdef Game* game = &table.game
    cdef DealtCards cards
    cdef list decisions = []
    for logged in read_deals(record):
        dealer = left_of(game, game.deal.dealer) if game.number else logged.dealer % game.players
        if game.phase == OVER or logged.dealer != dealer:
            return None
        if not read_dealt(logged, game.players, &cards):
            return None
        deal_cards(game, dealer, &cards)
        draw_randoms(seed, game.number, table.randoms)
        if not play_deal(table, logged, decisions, rules):
            return None
    if game.phase != OVER or (record.scores, record.winner) != (scores_of(game), game.winner):
        return None
    points = [points_of_seat(game, seat) for seat in range(game.players)]
    return decisions if record.points in (None, points) else None


def usual_decisions(rules, record):
    """List each view, request and move, or return None if the rule book must look."""
    cdef Table table
    cdef str seed = record.chance
    memset(&table, 0, sizeof(Table))
    table.game.players, table.game.target = rules.players, rules.target
    if not (2 <= table.game.players <= 4 and 1 <= table.game.target <= 1000):
        return None
    if record.fault or len(seed) != SEED or not is_ascii(seed):
        return None
    for seat in range(table.game.players):
        put_token(table.tokens[seat], characters(seed), record.game, seat)
    try:
        return play_deals(&table, record, characters(seed), rules)
    except LogError:
        return None
    finally:
        PyMem_Free(table.game.deals)
