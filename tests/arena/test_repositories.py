"""Entries in git repositories, here and behind `git http-backend` on loopback."""

import os
import subprocess
import tempfile
import threading
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from arena.config.entry import entry_at
from arena.entries.failures import HostError, InvalidEntry
from arena.entries.missing_parts import missing_from
from arena.entries.snapshots import snapshot
from arena.entries.sources import source_of
from support import as_folder, as_repository, bot_files, git, league_config

YAML = {"bot.yaml": "run: ./bot"}


class Backend(BaseHTTPRequestHandler):
    def do_GET(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if refusal := self.server.refuses(self.command, body):
            self.send_response(refusal)
            self.send_header("WWW-Authenticate", 'Basic realm="git"')
            self.end_headers()
            return
        path, _, query = self.path.partition("?")
        env = os.environ | {"GIT_PROJECT_ROOT": self.server.root, "GIT_HTTP_EXPORT_ALL": "1"}
        env |= {"REQUEST_METHOD": self.command, "PATH_INFO": path, "QUERY_STRING": query}
        env |= {"CONTENT_TYPE": self.headers.get("Content-Type", "")}
        env |= {"GIT_PROTOCOL": self.headers.get("Git-Protocol", "")}
        said = subprocess.run(
            ["git", "http-backend"], input=body, env=env, capture_output=True
        ).stdout
        status = said.split()[1] if said.startswith(b"Status:") else b"200"
        self.wfile.write(b"HTTP/1.0 %s Git\r\n%s" % (status, said))

    do_POST = do_GET

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with ThreadingHTTPServer(("127.0.0.1", 0), Backend) as made:
        made.root, made.refuses = os.getcwd(), lambda method, body: None
        made.url = f"http://127.0.0.1:{made.server_port}"
        threading.Thread(target=made.serve_forever, args=[0.02]).start()
        yield made
        made.shutdown()


def bare(name="ada.git", files=YAML, branch="main"):
    """A bare repository whose HEAD names `master`, with `work` pushed to a branch of it."""
    as_repository("work", files)
    git(".", "init", "-q", "--bare", "-b", "master", name)
    git("work", "push", "-qf", f"../{name}", f"HEAD:refs/heads/{branch}")
    return git("work", "rev-parse", "HEAD")


def take(place="ada.git", last_branch=None, **given):
    entry = replace(entry_at(Path("ada.git")), **given)
    entry = replace(entry, place=place) if "://" in place else entry
    copy = snapshot(source_of(entry, last_branch), Path(tempfile.mkdtemp(dir="."), "copy"))
    return copy, missing_from(copy.bot, copy.folder, copy.submodules)


@pytest.mark.slow
def test_a_league_follows_a_server_through_failures_a_moved_branch_and_a_forced_push(
    arena, server, no_strays
):
    def update(status=0):
        said = arena("league", "league.yaml", "--out", "league", "--json", status=status)
        return said.json["entries"][0], said.err

    first = bare(files=bot_files())
    league_config([{"git": f"{server.url}/ada.git"}])
    server.refuses = lambda method, body: 503
    entry, err = update(status=1)
    assert (entry["state"], entry["problem"], "503" in entry["setback"]) == ("waiting", None, True)
    assert "no fault of its own" in err

    refusals = [503, 503]
    server.refuses = lambda method, body: b"fetch" in body and refusals and refusals.pop()
    entry, err = update()
    assert (entry["state"], entry["branch"], entry["commit"], refusals) == (
        "playing",
        "main",
        first,
        [],
    )
    assert f"ada joined (branch main, commit {first[:10]})" in err

    second = bare(files=bot_files(note="moved"))
    assert update()[0]["commit"] == second
    git("work", "reset", "-q", "--hard", first)
    third = bare(files=bot_files(note="forced"))
    assert update()[0]["commit"] == third
    server.refuses = lambda method, body: 503
    entry, _ = update(status=1)
    assert (entry["state"], entry["commit"]) == ("playing", third)
    assert "handed in a broken" not in Path("league/site/index.html").read_text()


def test_main_plays_whatever_else_is_pushed_and_a_branch_warning_is_shown():
    first = bare()
    bare(files={"more": "x"}, branch="experiment")
    revision = take()[0].revision
    assert (revision.commit, revision.branch, revision.warning) == (first, "main", "")
    git("ada.git", "branch", "-m", "main", "work")
    revision = take(last_branch="work")[0].revision
    assert (revision.commit, "also has experiment" in revision.warning) == (first, True)


def test_a_submodule_and_a_large_files_pointer_are_named():
    pointer = "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n"
    commit = bare(files=YAML | {"net.npy": pointer})
    git("work", "update-index", "--add", "--cacheinfo", f"160000,{commit},lib")
    git("work", "commit", "-qm", "a submodule")
    git("work", "push", "-q", "../ada.git", "HEAD:main")
    submodule, large = (part.cause for part in take()[1])
    assert ("submodule lib" in submodule, "net.npy is a Git LFS pointer" in large) == (True, True)


def test_a_missing_part_comes_before_what_it_led_to(arena, no_strays):
    files = {"bot.py": "import lib", ".gitmodules": '[submodule "lib"]\n\tpath = lib\n'}
    as_folder("entries/ada", bot_files() | files)
    (entry,) = arena("league", league_config(), "--out", "league", "--json").json["entries"]
    assert "Cause: The files of its git submodule lib are missing" in entry["problem"]
    assert "Install it" not in entry["problem"]


def test_any_commit_can_be_named(server, monkeypatch):
    monkeypatch.setattr("arena.entries.unpacking.MAX_ENTRY_BYTES", 50_000)
    bare(files=YAML | {"huge": os.urandom(50_000).hex()})
    Path("work/huge").unlink()
    commits = [bare(files={"n": str(number)}) for number in range(5)]
    as_repository("work", {"n": "tagged"})
    git("work", "push", "-q", "../ada.git", "HEAD:refs/tags/v1")
    tagged = git("work", "rev-parse", "HEAD")
    refs = {commits[1]: commits[1], commits[1][:8]: commits[1], "main~4": commits[0]}
    refs |= {tagged: tagged, tagged[:7]: tagged, "v1^": commits[4], "HEAD~1": commits[3]}
    for ref, commit in refs.items():
        assert take(f"{server.url}/ada.git", ref=ref)[0].revision.commit == commit, ref
    for ref in ("main~9", "0" * 40):
        with pytest.raises(InvalidEntry, match="has no commit"):
            take(ref=ref)


def test_a_path_that_is_a_file_and_a_private_repository_are_named_and_nothing_prompts(
    server, monkeypatch, tmp_path
):
    bare()
    with pytest.raises(InvalidEntry, match=r"bot\.yaml, is a file"):
        take(path="bot.yaml")
    with pytest.raises(InvalidEntry, match="no git repository at its address"):
        take(f"{server.url}/none.git")
    as_folder(".", {"ask": f"#!/bin/sh\ntouch {tmp_path}/asked"}).joinpath("ask").chmod(0o755)
    for name in ("GIT_ASKPASS", "SSH_ASKPASS"):
        monkeypatch.setenv(name, f"{tmp_path}/ask")
    server.refuses = lambda method, body: 401
    with pytest.raises(InvalidEntry, match="is private"):
        take(f"{server.url}/ada.git")
    assert not Path("asked").exists()


def test_another_users_repository_is_for_the_organiser_to_allow(monkeypatch):
    bare()
    monkeypatch.setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    with pytest.raises(HostError, match=r"git config --global --add safe\.directory"):
        source_of(entry_at(Path("ada.git"))).changed_at()


@pytest.mark.parametrize("ref", ["v2", "tags/v2", "heads/v2", "refs/heads/v2", "v2~0"])
def test_a_name_that_is_a_tag_and_a_branch_means_what_it_does_to_git(server, ref):
    first = bare()
    git("ada.git", "tag", "v2", first)
    bare(files={"more": "x"}, branch="v2")
    meant = git("ada.git", "rev-parse", ref)
    for place in ("ada.git", f"{server.url}/ada.git"):
        assert take(place, ref=ref)[0].revision.commit == meant


@pytest.mark.parametrize(("own", "default"), [("sha1", "sha256"), ("sha256", "sha1")])
def test_a_repository_is_read_whatever_hash_new_ones_would_have(monkeypatch, own, default):
    monkeypatch.setenv("GIT_DEFAULT_HASH", own)
    commit = bare()
    monkeypatch.setenv("GIT_DEFAULT_HASH", default)
    assert take()[0].revision.commit == commit
