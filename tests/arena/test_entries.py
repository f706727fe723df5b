"""Copying strangers' entries in."""

import os
import random
import tempfile
import zipfile
from dataclasses import replace
from pathlib import Path

import pytest

from arena.config.config import read_config
from arena.config.entry import entry_at
from arena.config.league import read_league_config
from arena.entries.failures import InvalidEntry
from arena.entries.snapshots import snapshot
from arena.entries.sources import source_of
from arena.errors import BadInput
from arena.store.versions import version_of
from support import as_folder, as_repository, as_zip, bot_files, damaged, git, write_config

YAML = {"bot.yaml": "run: ./bot"}


def take(source):
    source = entry_at(Path(source)) if isinstance(source, str | Path) else source
    return snapshot(source_of(source), Path(tempfile.mkdtemp(dir="."), "copy")).version


def link(name):
    info = zipfile.ZipInfo(name)
    info.external_attr = 0o120777 << 16
    return info


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"../escaped": "x"}, "outside its own folder"),
        ({"..\\escaped": "x"}, "outside its own folder"),
        ({"/escaped": "x"}, "outside its own folder"),
        ({link("up"): ".."}, "leads outside"),
        ({link("root"): "/"}, "leads outside"),
        ({link("here"): ".", link("up"): "here/.."}, "leads outside"),
        ({link("up"): "..", "up/escaped": "x"}, "behind a link"),
        ({"a": "x", "a/b": "x"}, "cannot be read"),
        ({f"{n}": "" for n in range(10_001)}, "10,000 files"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_a_zip_stays_within_its_folder_and_its_limits(files, cause):
    with pytest.raises(InvalidEntry, match=cause):
        take(as_zip("bot.zip", YAML | files))
    assert not list(Path().rglob("escaped"))


def test_what_is_too_big_is_refused_before_anything_is_written(monkeypatch):
    monkeypatch.setattr("arena.entries.unpacking.MAX_ENTRY_BYTES", 50_000)
    files = YAML | {"zeros": "0" * 60_000}
    as_repository("repository", files)
    for source in (as_zip("bot.zip", files), "repository/.git"):
        with pytest.raises(InvalidEntry, match="over the limit"):
            take(source)
    assert not list(Path().glob("*/copy/*"))


def test_a_damaged_zip_is_unusable_and_nothing_worse():
    rng, sound, refused = (
        random.Random(1),
        as_zip("a.zip", YAML | {"b/c": "d" * 99}).read_bytes(),
        0,
    )
    for _ in range(300):
        Path("b.zip").write_bytes(damaged(sound, rng))
        try:
            take("b.zip")
        except InvalidEntry:
            refused += 1
    assert refused > 100


def test_a_version_depends_on_the_files_and_not_on_how_they_came():
    files = YAML | {"bot": "#!/bin/sh", "data/table": "1"}
    as_repository("repository", files)
    sources = as_folder("folder", files), as_zip("a.zip", files, "top/"), "repository/.git"
    assert len(set(map(take, sources))) == 1
    assert all(os.access(bot, os.X_OK) for bot in Path().glob("*/copy/**/bot"))
    assert take(as_folder("folder", {"data/table": "2"})) != take("a.zip")


def test_a_repository_is_read_at_its_ref_and_runs_nothing(tmp_path, monkeypatch):
    as_repository("r", YAML | {".gitattributes": "* filter=spy"})
    first = git("r", "rev-parse", "HEAD")
    git("r", "tag", "-am", "one", "v1")
    git("r", "update-index", "--add", "--cacheinfo", f"160000,{first},module")
    git("r", "commit", "-qm", "a submodule")
    as_repository("r", {"more": "x"})
    for hook in ("post-checkout", "reference-transaction"):
        as_folder("hooks", {hook: f"#!/bin/sh\ntouch {tmp_path}/ran"}).joinpath(hook).chmod(0o755)
    settings = f'[core]\nhooksPath={tmp_path}/hooks\n[filter "spy"]\nsmudge=touch {tmp_path}/ran'
    Path("settings").write_text(settings)
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "settings"))
    source = entry_at(Path("r/.git"))
    latest, *older = (take(replace(source, ref=ref)) for ref in (None, "v1", first, first[:8]))
    assert len(set(older)) == 1
    assert latest not in older
    assert not Path("ran").exists()
    for wrong, cause in (({"ref": "v2"}, "no branch or tag"), ({"path": "x"}, "has no `x`")):
        with pytest.raises(InvalidEntry, match=cause):
            take(replace(source, **wrong))


def test_a_tiny_repository_of_a_billion_files_is_refused():
    as_repository("r", YAML)
    line = f"100644 blob {git('r', 'rev-parse', 'HEAD:bot.yaml')}"
    for _ in range(9):
        tree = git("r", "mktree", input="".join(f"{line}\t{n}\n" for n in range(10)))
        line = f"040000 tree {tree}"
    git("r", "update-ref", "HEAD", git("r", "commit-tree", "-m", "many", tree))
    with pytest.raises(InvalidEntry, match="10,000 files"):
        take("r/.git")


def test_a_pattern_in_a_run_names_each_bot_by_its_folder():
    for name in ("b", "a"):
        as_folder(f"entries/{name}", bot_files())
    Path("entries/notes.txt").touch()
    config = read_config(
        Path(write_config(["entries/*", "python3 x.py --at=[1]"])), ["entries/[a]"]
    )
    assert [bot.name for bot in config.bots] == ["a", "b", "python3", "a-2"]
    with pytest.raises(BadInput, match=r"line 5.*matches no bot"):
        read_config(Path(write_config(["nothing/*", "greedy"])))


def test_a_bot_has_one_version_in_a_run_and_in_a_league():
    as_folder("mine", bot_files() | {".gitignore": "x", "data/net": "1"})
    Path("mine/best").symlink_to("./data/net")
    bots = [
        "./mine",
        {"name": "b", "dir": "mine", "env": {"DEPTH": "3"}, "build": "make"},
        {"name": "c", "run": "{python} mine/bot.py --deep"},
    ]
    config = Path(write_config(bots))
    in_a_run = list(map(version_of, read_config(config).bots))
    assert in_a_run == list(map(take, read_league_config(config).entries))
    assert len(set(in_a_run)) == 3
    as_folder("mine", {"debug.log": "as it plays", ".cache/x": ""})
    assert version_of(read_config(config).bots[0]) == in_a_run[0]
