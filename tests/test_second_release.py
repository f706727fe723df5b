"""What the second release wrote still opens and goes on, and its seeds give the same logs."""

import re
from pathlib import Path

import pytest

from support import agrees, lay_out_recorded, untimed, with_flat_comments

pytestmark = pytest.mark.usefixtures("no_strays")


def unpack(name):
    return lay_out_recorded("released-2", name)["figures"]


def logs(folder, without=r',"time":\[\[.*?\]\]'):
    texts = {log.name: log.read_text() for log in Path(folder).glob("*.jsonl")}
    return {name: with_flat_comments(re.sub(without, "", text)) for name, text in texts.items()}


def games(folder):
    """The logs, but for their clocks and the names of their versions."""
    return logs(folder, r',"(time":\[\[.*?\]\]|versions":\{.*?\})')


def without_problems(figures):
    entries = [entry | {"problem": bool(entry["problem"])} for entry in figures["entries"]]
    return figures | {"entries": entries}


def test_its_league_opens_with_nothing_to_play_and_goes_on(arena):
    then, before = without_problems(unpack("league")), logs("out/logs")
    now = arena("league", "c.yaml", "--out", "out", "--json").json
    assert agrees(then | {"played": 0}, without_problems(now))
    assert logs("out/logs") == before
    Path("out/entries/cy-b08b5083/5af490b63db8").rename("entries/cy")
    Path("out/entries/cy-b08b5083/5af490b63db8").symlink_to(Path("entries/cy").resolve())
    assert arena("league", "c.yaml", "--out", "out", "--json").json["played"] == 4  # cy v new ada


def test_a_new_league_of_the_same_entries_has_the_same_versions_and_logs(arena):
    then = unpack("league")
    now = arena("league", "c.yaml", "--out", "new", "--json").json
    assert agrees(untimed(then["standings"]), untimed(now["standings"]))
    versions = [{(e["bot"], e["version"]) for e in each["entries"]} for each in (then, now)]
    assert versions[0] - versions[1] == {("cy", "5af490b63db8")}
    assert len(logs("new/logs")) == 6
    assert logs("new/logs").items() <= logs("out/logs").items()


@pytest.mark.parametrize(("name", "flags"), [("sweep", ()), ("pair", ("--games", 8))])
def test_its_runs_resume_to_the_logs_of_unbroken_ones_with_no_false_change(arena, name, flags):
    then = unpack(name)
    assert agrees(then["standings"], arena("standings", "out", "--json").json["standings"])
    warnings = arena("resume", "out", "--json", *flags).json["warnings"]
    assert not any("has changed" in warning for warning in warnings)
    assert games("out") == games("unbroken")
    arena("run", "c.yaml", "--out", "again", *flags)
    assert games("again") == games("unbroken")
    Path("mine/more.txt").write_text("a change")
    assert "has changed" in arena("resume", "out", "--games", 42).err
