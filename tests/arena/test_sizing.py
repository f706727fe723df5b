from arena.tournament.sizing import BlockSizer
from arena.tournament.work import BlockResult


def sizes(seconds_for, tables=256, blocks=12):
    """The rounds of each block, if playing that many takes `seconds_for(rounds)`."""
    sizer, found = BlockSizer(2), []
    for _ in range(blocks):
        found.append(rounds := sizer.rounds)
        sizer.learn(rounds, BlockResult(play_seconds=seconds_for(rounds), tables=tables))
    return found


def test_quick_bots_soon_reach_the_largest_block():
    assert set(sizes(lambda rounds: rounds / 10_000)[3:]) == {2048}


def test_blocks_grow_while_a_batch_costs_the_same_whatever_its_size():
    assert sizes(lambda rounds: 10)[-1] == 256


def test_slow_bots_have_their_rounds_logged_one_at_a_time():
    assert sizes(lambda rounds: 4.6 * rounds) == [1, 2, *[1] * 10]


def test_a_block_is_a_whole_number_of_waves():
    assert sizes(lambda rounds: rounds / 100, tables=40)[-1] == 120
