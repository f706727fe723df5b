import json
import shutil
from pathlib import Path

import pytest
import trio

from arena.config.inplace import from_argument
from bots.house import house_bot
from bots.kit import parse_request
from referee.cribbage.rules import Rules
from referee.formats.protocol import as_text, batch_lines
from referee.match.settings import MatchSettings
from referee.processes.preparing import start_bot
from support import need, slow, tables, write_config

TOOLS = {
    "python": "sh",
    "c": "cc",
    "javascript": "node",
    "go": "go",
    "rust": "rustc",
    "java": "javac",
}


async def moves_as_greedy_does(entrant, players):
    settings, greedy = MatchSettings(Rules(players), move_time=20), house_bot("greedy")
    going = list(tables(settings.rules, "abc"[: settings.rules.sides], b"k", range(1, 3)))
    async with trio.open_nursery() as nursery:
        process = await start_bot(nursery, entrant, settings)
        try:
            while going := [table for table in going if table.game.winner is None]:
                lines = batch_lines([table.request() for table in going])
                answers = await process.exchange(as_text(lines), len(lines), settings.move_time)
                for table, line, reply in zip(going, lines, answers.lines, strict=True):
                    (move,) = greedy.batch([request := parse_request(line)])
                    cards = [move] if isinstance(move, str) else list(move)
                    assert reply.split()[1:] == [*cards, f"game={request.game}"], line
                    table.move(cards)
                    while forced := table.forced_move():
                        table.move(forced)
        finally:
            process.close()


@pytest.mark.parametrize("language", [slow(x) if x in ("go", "rust", "java") else x for x in TOOLS])
def test_a_starter_checks_plays_as_greedy_does_and_fits_the_sandbox(arena, language, no_strays):
    need(shutil.which(TOOLS[language]), f"the toolchain for {language}")
    folder = Path("déjà vu/my bot")
    assert "arena check 'déjà vu/my bot'" in arena("new", folder, "--lang", language).out
    assert len(list(folder.iterdir())) == 4
    assert "never overwritten" in arena("new", folder, status=2).err
    need(shutil.which("bwrap"), "bubblewrap")
    assert "out of turn" not in arena("check", folder, "--sandbox").out
    for players in (2, 3, 4):
        trio.run(moves_as_greedy_does, from_argument(str(folder)), players)

    config = write_config([str(folder), "greedy"], sandbox=True, memory="512MB", move_time=20)
    figures = arena("run", config, "--json").json
    assert (figures["matches"][0]["wins"], figures["faults"]) == ([2, 2], []), json.dumps(figures)


def test_a_missing_compiler_is_named_with_what_to_install(arena, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    assert "golang-go" in arena("new", "mine", "--lang", "go").err
    assert "golang-go" in arena("check", "mine", status=1).out
