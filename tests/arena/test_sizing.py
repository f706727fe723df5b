from arena.tournament.sizing import BlockSizer
from arena.tournament.work import BlockResult


def sizes(seconds_for, tables=256, first=1, gains=True):
    """The rounds of each block, if playing that many takes `seconds_for(rounds)`."""
    sizer, found = BlockSizer(2), []
    sizer.rounds = first
    for block in range(12):
        found.append(rounds := sizer.rounds)
        timing = {"play_seconds": seconds_for(rounds), "may_gain_from_batches": gains or block > 0}
        sizer.learn(BlockResult(rounds, tables=tables, **timing))
    return found


def test_quick_bots_soon_reach_the_largest_block():
    assert set(sizes(lambda rounds: rounds / 10_000)[3:]) == {2048}


def test_blocks_grow_while_a_batch_costs_the_same_whatever_its_size():
    assert sizes(lambda rounds: 100)[-1] == 256
    assert set(sizes(lambda rounds: 100, first=256)) == {256}


def test_slow_bots_have_their_rounds_logged_one_at_a_time():
    assert sizes(lambda rounds: 4.6 * rounds) == [1, 2, *[1] * 10]
    assert sizes(lambda rounds: 4.6 * rounds, first=256, gains=False) == [256, *[1] * 11]


def test_a_block_is_a_whole_number_of_waves():
    assert sizes(lambda rounds: rounds / 100, tables=40)[-1] == 120
