"""What a bot writes in a league reaches its owner and the organiser, and nobody else."""

import json
import zipfile
from pathlib import Path

import pytest

from arena.league.leaderboard import LeagueStatus
from arena.ui.web.own_logs import write_own_logs
from leagues import contest_config, page_of
from referee.formats.problems import Problem
from support import as_folder, bot_files, league_config

MARKER = "m4rk3r"
# Each is done in the check by one entry, and only in its games by another.
WAYS = {
    "stray": f"print('{MARKER}', flush=True)",
    "card": f"print(verb, '{MARKER}', flush=True)",
    "field": f"print(verb, '2C 2C {MARKER}={MARKER} game={MARKER}', flush=True)",
    "comment": f"print('# {MARKER}')",
    "stderr": f"sys.exit('{MARKER}')",
    "error": f"raise type('{MARKER}Error', (Exception,), {{}})('{MARKER}')",
    "unended": f"print('{MARKER}', end='', flush=True), os._exit(1)",
}


def writing(statement, condition="True"):
    files = bot_files()
    line = f"        if {condition}: {statement}\n        misbehave(fields)\n"
    return files | {"bot.py": files["bot.py"].replace("        misbehave(fields)\n", line)}


def own_logs(bot):
    write_own_logs(LeagueStatus.read(Path("league")), bot.casefold(), Path("logs.zip"))
    with zipfile.ZipFile("logs.zip") as archive:
        return b"".join(map(archive.read, archive.namelist())).decode()


def public_text():
    files = [file for file in Path("league/site").rglob("*") if file.is_file()]
    return "".join(f"{file}\n{file.read_text()}" for file in files).lower()


@pytest.mark.parametrize(
    "ways", [["comment", "error"], pytest.param(list(WAYS), marks=pytest.mark.slow)]
)
def test_a_marker_that_a_bot_writes_is_in_no_public_file_and_no_rivals_log(arena, no_strays, ways):
    for way in ways:
        as_folder(f"entries/{way}-checked", writing(WAYS[way]))
        as_folder(f"entries/{way}", writing(WAYS[way], "fields['seat'] == '0'"))
    for name, keys in {
        "build": {"build": f"sh -c 'echo {MARKER}.c:1:1: error: {MARKER}; exit 1'", "run": "./a"},
        "refusal": {"run": f"sh -c 'echo refuse {MARKER}; sleep 1'"},
        "program": {"run": MARKER},
    }.items():
        as_folder(f"entries/{name}", {"bot.yaml": json.dumps(keys)})
    as_folder("entries/rival", bot_files("comments"))
    figures = arena("league", league_config(games=2), "--out", "league", "--json").json
    assert all(MARKER in entry["problem"] for entry in figures["entries"] if entry["problem"])
    assert all(MARKER in own_logs(way) for way in ways)
    assert MARKER not in own_logs("rival").lower() + public_text()
    assert ("hmm" in own_logs("rival"), "hmm" in own_logs("comment")) == (True, False)
    assert "its build failed" in public_text()


def test_the_site_of_an_earlier_release_is_replaced(stand_in):
    league_config(["greedy", "random"])
    page = Path("league/site", next(name for name in stand_in.site() if name.startswith("games/")))
    page.write_text(MARKER)
    Path("league/site/edition.txt").unlink()
    stand_in.site()
    assert page.exists()
    assert MARKER not in public_text()


def test_an_entrants_own_text_is_left_alone_on_its_own_page(stand_in, tmp_path):
    own = "open('/home/li/project/x.json') or https://example.org/net.bin"
    contest_config(seed="a secret seed")
    stand_in.problems["a1"] = Problem(own, "A fix.", stderr=f"{tmp_path}/league/x a secret seed")
    stand_in.upload("ada", "a1")
    assert "x.json" not in page_of(stand_in.site(), "bots/ada")
    page = stand_in.own_page("ada").replace("&#39;", "'")
    assert (own in page, str(tmp_path) in page, "a secret seed" in page) == (True, False, False)
