"""Entries as people pack them."""

import io
import os
import random
import shutil
import subprocess
import tarfile
import tempfile
import zipfile
from pathlib import Path

import pytest

from arena.config.entry import entry_at
from arena.config.league import read_league_config
from arena.entries.failures import InvalidEntry
from arena.entries.layout import STARTERS
from arena.entries.missing_parts import missing_from
from arena.entries.snapshots import snapshot
from arena.entries.sources import source_of
from support import as_folder, as_zip, bot_files, league_config, need

YAML = {"bot.yaml": "run: ./bot"}


def take(path):
    """The bot in a copy of this entry, and that copy."""
    copy = snapshot(source_of(entry_at(Path(path))), Path(tempfile.mkdtemp(dir="."), "copy"))
    return copy.bot, copy.folder


def as_tar(file, files, mode="w:gz"):
    with tarfile.open(file, mode) as archive:
        for name, text in files.items():
            info = name if isinstance(name, tarfile.TarInfo) else tarfile.TarInfo(name)
            info.size = len(text)
            archive.addfile(info, io.BytesIO(text.encode()))
    return file


@pytest.mark.parametrize("pack", [as_zip, as_folder, as_tar])
def test_a_binary_that_came_with_its_source_is_built_again(pack):
    need(shutil.which("make"), "make")
    files = {
        "bot.yaml": "build: make\nrun: ./bot",
        "Makefile": "bot: a.c\n\tcp a.c bot",
        "a.c": "new",
    }
    bot, _ = take(pack("entry", files | {"bot": "stale"}))
    subprocess.run(bot.build, cwd=bot.dir, check=True, capture_output=True)
    assert Path(bot.dir, "bot").read_text() == "new"


def test_a_name_in_utf8_with_no_flag_is_kept():
    data = as_zip("a.zip", YAML | {"donnXXes.txt": ""}).read_bytes()
    Path("a.zip").write_bytes(data.replace(b"XX", "é".encode()))
    assert "données.txt" in os.listdir(take("a.zip")[0].dir)


def test_the_one_folder_with_a_bot_is_found_and_several_are_named():
    files = {
        "repo-main/bot/bot.yaml": "run: ./bot",
        "repo-main/docs/a.md": "",
        "repo-main/README": "",
    }
    assert take(as_zip("a.zip", files))[0].dir.endswith("/repo-main/bot")
    with pytest.raises(InvalidEntry, match="repo-main/bot, repo-main/old/v1"):
        take(as_zip("a.zip", files | {"repo-main/old/v1/bot.yaml": "run: ./bot"}))


def test_other_spellings_of_bot_yaml_are_taken_or_named():
    for name in ("bot.yml", "Bot.yaml", "BOT.YML"):
        assert take(as_zip("a.zip", {name: "run: ./x"}))[0].run == ["./x"]
    with pytest.raises(InvalidEntry, match=r"bot\.yaml\.txt is likely meant"):
        take(as_zip("a.zip", {"bot.yaml.txt": "run: ./x", "bot.py": ""}))


@pytest.mark.parametrize(
    ("name", "text", "commands"),
    [
        ("hal.py", "x", "{python} hal.py"),
        ("random.py", "x", "{python} bot.py"),
        ("my bot (1).rs", "x", "rustc -O --edition 2021 -o bot bot.rs ./bot"),
        (
            "hal.java",
            "public class Hal {}",
            "javac -d classes Hal.java java -XX:+UseSerialGC -Xms16m -cp classes Hal",
        ),
    ],
)
def test_a_lone_source_file_takes_its_starters_commands(name, text, commands):
    bot, _ = take(as_folder(".", {name: text}) / name)
    assert (bot.name, " ".join([*bot.build, *bot.run])) == (Path(name).stem, commands)


def test_lone_files_and_tar_files_play_under_their_own_names(arena, no_strays):
    as_folder("entries", {"hal.py": (STARTERS / "python/bot.py").read_text(), "README.md": "Hello"})
    as_zip("entries/cy.zip", {"cy/bot.c": (STARTERS / "c/bot.c").read_text()})
    as_tar("entries/lux.tar.gz", {f"./lux/{name}": text for name, text in bot_files().items()})
    figures = arena("league", league_config(), "--out", "league", "--json").json
    assert sorted(row["bot"] for row in figures["standings"]) == ["cy", "hal", "lux"]
    assert len(figures["entries"]) == 3


def test_a_virtual_environment_and_a_history_are_left_out_and_do_not_count(monkeypatch):
    monkeypatch.setattr("arena.entries.unpacking.MAX_FILES", 5)
    python = zipfile.ZipInfo("a/env/bin/python")
    python.external_attr = 0o120777 << 16
    files = {f"a/{top}/{n}": "" for top in (".venv", ".git", "env") for n in range(9)}
    files |= {
        "a/env/pyvenv.cfg": "",
        python: "/usr/bin/python3",
        "a/bot.yaml": "run: env/bin/python",
    }
    bot, copy = take(as_zip("a.zip", files))
    assert os.listdir(bot.dir) == ["bot.yaml"]
    assert "virtual environments are left out" in str(*missing_from(bot, copy))


def test_a_tar_file_is_held_to_the_limits_of_a_zip(monkeypatch):
    assert read_league_config(Path(league_config(["lux.tar.gz"]))).entries[0].name == "lux"
    link = tarfile.TarInfo("up")
    link.type, link.linkname = tarfile.SYMTYPE, ".."
    monkeypatch.setattr("arena.entries.unpacking.MAX_ENTRY_BYTES", 1000)
    for files, cause in (
        ({"../x": ""}, "outside"),
        ({link: ""}, "leads outside"),
        ({"x": "0" * 2000}, "limit"),
    ):
        with pytest.raises(InvalidEntry, match=cause):
            take(as_tar("a.tar.gz", YAML | files))
    Path("a.tar.gz").write_bytes(Path("a.tar.gz").read_bytes()[:60])
    with pytest.raises(InvalidEntry, match="damaged"):
        take("a.tar.gz")


def test_requirements_are_held_against_the_leagues_python_and_nothing_is_fetched(
    arena, monkeypatch, no_strays
):
    wanted = (
        "# ours\nnumpy>=1\nNo_Such[x]>=2 ; python_version > '3'\n-e git+https://example.org/x\n"
    )
    files = {"bot.yaml": "run: '{python} bot.py'", "requirements.txt": wanted}
    as_zip("entries/ada.zip", files | {"bot.py": "import no_such\n" + bot_files()["bot.py"]})
    said = arena("league", league_config(), "--out", "league", "--json")
    (entry,) = said.json["entries"]
    assert (entry["state"], entry["packages"]) == ("broken", ["No_Such>=2"])
    assert "requirements.txt asks for No_Such>=2" in entry["problem"]
    assert "-m pip install 'No_Such>=2'\n" in said.err

    as_folder(
        "site", {"no_such.py": "", "no_such-2.dist-info/METADATA": "Name: no-such\nVersion: 2"}
    )
    monkeypatch.syspath_prepend("site")
    monkeypatch.setenv("PYTHONPATH", os.path.abspath("site"), prepend=":")
    (entry,) = arena("league", "league.yaml", "--out", "league", "--json").json["entries"]
    assert (entry["state"], entry["packages"]) == ("playing", [])
    assert "1 lines that name no package" in entry["notes"][0]


def flip_a_bit(data):
    return data[:9000] + bytes([data[9000] ^ 1]) + data[9001:]


def spoil_the_last_header(data):
    at = data.rindex(b"last.txt")
    return data[:at] + b"L" + data[at + 1 :]


def cut_before_the_last_file(data):
    return data[: data.rindex(b"last.txt")]


@pytest.mark.parametrize(
    ("name", "mode", "damage"),
    [
        ("a.tar.gz", "w:gz", flip_a_bit),
        ("a.tar.gz", "w:gz", lambda data: data[:-4]),
        ("a.tar.xz", "w:xz", flip_a_bit),
        ("a.tar.bz2", "w:bz2", flip_a_bit),
        ("a.tar", "w", spoil_the_last_header),
        ("a.tar", "w", cut_before_the_last_file),
        ("a.tar", "w", lambda data: data[:9000]),
    ],
)
def test_a_damaged_tar_file_never_plays(name, mode, damage):
    files = YAML | {"weights": random.Random(1).randbytes(20_000).hex(), "last.txt": "x"}
    whole = Path(as_tar(name, files, mode))
    assert sorted(os.listdir(take(whole)[0].dir)) == sorted(files)
    whole.write_bytes(damage(whole.read_bytes()))
    with pytest.raises(InvalidEntry, match="the archive is damaged"):
        take(whole)


def test_a_zip_of_very_many_files_is_refused_before_they_are_listed(monkeypatch):
    monkeypatch.setattr("arena.entries.archives.MAX_LISTED", 100)
    as_zip("a.zip", YAML | {f".git/{number}": "" for number in range(101)})
    monkeypatch.setattr(zipfile.ZipInfo, "__init__", lambda *_: pytest.fail("it was listed"))
    with pytest.raises(InvalidEntry, match="files"):
        take("a.zip")
