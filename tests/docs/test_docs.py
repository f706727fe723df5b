"""What the documents show is run."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest
from models import serving

from arena.cli.dispatch import build_parser
from arena.config.config import read_config
from referee.cribbage.deck import DealtCards
from referee.cribbage.game import Game
from referee.cribbage.rules import Rules
from referee.formats.protocol import batch_lines, hello
from referee.formats.replies import parse_ready, parse_reply
from support import ROOT, Stacked, as_folder, at_table, fenced, need

PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]


def test_the_protocols_transcript_is_what_the_referee_sends():
    lines = fenced("protocol.md", "transcript")[0].splitlines()
    replies = iter(line[2:] for line in lines if line[0] == "<" and line[2] != "#")
    hands = "3C 4D 5H 9S JD KC", "2H 6C 6D 7S 8H QS"
    cards = DealtCards(tuple(tuple(hand.split()) for hand in hands), "5C")
    table = at_table(Game(dealer=1, deck=Stacked(cards)))
    game, sent = table.game, [hello(Rules(), 2000)]
    assert parse_ready(next(replies)).results
    while game.deal.number == 1:
        if forced := table.forced_move():
            table.move(forced)
        elif game.turn == 0:
            sent += batch_lines([table.request()])
            table.move(parse_reply(next(replies), sent[-1].split()[0], table.tokens[0], False))
        else:
            liked = [card for card in ("7S", "8H", "6C", "6D") if (card,) in game.legal_moves()]
            table.move(liked[:1] or ["2H", "QS"])
    assert [line[2:] for line in lines if line[0] == ">"] == [*sent, *table.results(0), "quit"]


def test_the_protocols_small_bot_passes_the_check(arena):
    Path("tiny.py").write_text(fenced("protocol.md", "python")[0])
    assert "ready to play" in arena("check", "{python} tiny.py").out


@pytest.mark.slow
def test_the_tutorial_works_word_for_word():
    env = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    for role in ("AUTHOR", "COMMITTER"):
        env |= {f"GIT_{role}_NAME": "test", f"GIT_{role}_EMAIL": "test@example.org"}
    env["XDG_CACHE_HOME"] = os.path.abspath(".cache")
    text, shown = (ROOT / "docs/tutorial.md").read_text(), ""
    for language, block in re.findall(r"^```(\w+)\n(.*?)^```", text, re.S | re.M):
        if language == "diff":
            old, new = ("".join(re.findall(f"(?m)^[{sign}](.*\n)", block)) for sign in "-+")
            source = Path("mybot/bot.py").read_text()
            assert old in source
            Path("mybot/bot.py").write_text(source.replace(old, new))
        elif language == "yaml":
            Path("sweep.yaml").write_text(block)
        else:
            block = re.sub("(?m)^arena check .* --positions .*", r"\g<0> || echo to mend", block)
            # Fewer games, to keep the tests quick.
            block = re.sub(r"(?m)^arena (run|compare) .*", r"\g<0> --games 2", block)
            block = re.sub(r"(?m)^arena review .*", r"\g<0> --sample 10", block)
            block = block.replace("--games 20000", "--games 200")
            shown += subprocess.check_output(["sh", "-ec", block], env=env, text=True)
    for words in (
        "mybot is stronger than greedy",
        "The costliest decisions",
        "\ndiscard ",
        "mybot is no worse than mybot@HEAD",
        "mybot CRIB=0.5",
        "It tunes mybot",
        "to mend",
        "mybot and expert differ",
    ):
        assert words in shown


def test_the_kits_first_bot_passes_the_check(arena):
    Path("mybot.py").write_text(fenced("docs/kit.md", "python")[0])
    assert "ready to play" in arena("check", "mybot.py").out


@pytest.mark.parametrize("page", sorted(ROOT.glob("docs/*.md")), ids=lambda page: page.name)
def test_each_page_opens_with_an_example_and_is_in_the_readme(page):
    assert "\n```" in page.read_text().partition("\n## ")[0]
    assert f"(docs/{page.name})" in (ROOT / "README.md").read_text()


@pytest.mark.parametrize("page", ["json", "judge", "rating", "rules", "runs"])
def test_the_commands_of_a_page_run(arena, page):
    for line in "".join(fenced(f"docs/{page}.md", "sh")).splitlines():
        fewer = re.sub(r"--games (\d)0+", r"--games \1", line)
        assert arena(*shlex.split(fewer)[1:]).out


@pytest.mark.parametrize("example", fenced("docs/kit.md", "python")[1:], ids=lambda _: "")
def test_the_kits_examples_hold(example):
    assert "assert" in example
    exec(example, {})


def test_the_examples_for_search_and_learning_hold():
    library, search, environments = fenced("docs/learning.md", "python")
    exec(library, {})
    exec(search, {})
    need(find_spec("pettingzoo"), "the extra `rl`")
    exec(environments, {})


def test_the_experiment_with_models_leads_to_its_table(arena, monkeypatch):
    first, preparing, rating = fenced("docs/llm.md", "sh")
    assert build_parser(["rate"]).parse_args(shlex.split(first.splitlines()[1])[1:]).bots
    new, copy = map(shlex.split, preparing.splitlines())
    arena(*new[1:])
    shutil.copy(*copy[1:])
    Path("experiment.yaml").write_text(fenced("docs/llm.md", "yaml")[0])
    with serving() as server:
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        said = arena(*shlex.split(rating)[1:], "--games", 2, "--target", 5, "--jobs", 1).out
    table = said.partition("Strength and cost")[2]
    assert len(re.findall(r"(small|large)-model (prompt|careful)", table)) == 4
    assert server.asked[0]["max_tokens"] == 2000


def test_the_example_score_sheet_is_reviewed_whole(arena):
    Path("game.yaml").write_text(fenced("docs/play.md", "yaml")[0])
    review = arena("review", "game.yaml", "--json").json
    assert (review["deals"], review["warnings"]) == (3, [])


def test_the_example_config_and_log_are_valid(arena):
    for folder in ("here/mybot", "deep"):
        Path(folder).mkdir(parents=True)
    Path("here/mybot/bot.yaml").write_text("run: ./bot")
    as_folder("here/entries/one", {"bot.yaml": "run: ./bot"})
    Path("here/c.yaml").write_text(fenced("docs/config.md", "yaml")[0])
    assert len(read_config(Path("here/c.yaml")).bots) == 6
    Path("a.jsonl").write_text(fenced("docs/formats.md", "json")[0])
    assert "all by the rules" in arena("replay", "a.jsonl", "--verify").out


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere_and_every_command_parses(page):
    for link, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / (link or page.name)
        assert target.exists()
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text().lower())
            assert anchor in [re.sub(r"[^\w -]", "", each).replace(" ", "-") for each in headings]
    for line in "".join(fenced(page, "sh")).splitlines():
        if line.startswith("arena "):
            words = shlex.split(re.split(r">|\|\|", line)[0], True)[1:]
            assert build_parser(words).parse_args(words).command


def test_the_help_fits_a_screen_and_each_commands_has_an_example(arena):
    lines = arena("--help").out.splitlines()
    assert len(lines) <= 23
    assert max(map(len, lines)) <= 80
    commands = [line.split()[0] for line in lines if line.startswith("  ")]
    assert len(commands) == 18
    for command in commands:
        _, examples = arena(command, "--help").out.split("\nexample:\n")
        for _, *words in map(shlex.split, examples.splitlines()):
            assert build_parser(words).parse_args(words).command == command
