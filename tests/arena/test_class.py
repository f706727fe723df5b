"""A class: its people and teams, their privacy, and their grades."""

import json
import re
import subprocess
import zipfile
from pathlib import Path

import pytest

from arena.league.copies import find_copies
from arena.league.leaderboard import LeagueStatus
from arena.league.order_handler import entrant_named
from arena.league.upload_handler import Rejection
from arena.ui.web.own_logs import write_own_logs
from browsers import browser_page
from leagues import (
    LEAGUE,
    Server,
    edit_config,
    in_seconds,
    page_of,
    pass_the_deadline,
    rows,
    table_of,
    zipped,
)
from support import (
    ARENA,
    CANVAS,
    PERSONAL,
    as_folder,
    as_zip,
    bot_files,
    fenced,
    lay_out_recorded,
    league_config,
)

TEAMS = {"file": "class.csv", "team": "Pod"}


def edit_list(old, new):
    text = Path("class.csv").read_text()
    assert old in text
    Path("class.csv").write_text(text.replace(old, new))


@pytest.fixture
def course(stand_in):
    Path("class.csv").write_text(CANVAS)
    league_config(["random"], entrants=TEAMS, deadline=in_seconds(3600), final=6)
    return stand_in


@pytest.fixture
def without_ids(course):
    Path("class.csv").write_text("name\nAda Quill\nBen Okafor\n")
    edit_config(entrants="class.csv")
    course.upload("Ada Quill", "ada")
    return course


def own_logs(name):
    status = LeagueStatus.read(Path("league"))
    write_own_logs(status, entrant_named(status.league, name).key, Path("logs.zip"))
    with zipfile.ZipFile("logs.zip") as archive:
        return "".join(f"{each}\n{archive.read(each).decode()}" for each in archive.namelist())


def personal_data_in(text, words=PERSONAL):
    ids = re.findall(r"\b5010[1-4]\b", re.sub(r'"time":\[\[.*?\]\]', "", text))
    return [word for word in words if word in text.lower()] + ids


def site_text(site="league/site"):
    files = (file for file in Path(site).rglob("*") if file.is_file())
    return "".join(f"{file}\n{file.read_text()}" for file in files)


def test_each_person_has_a_link_with_their_other_columns_and_a_team_shares_an_entry(course):
    course.links()
    people = table_of(course.said.out)
    assert list(people[0])[:4] == ["name", "link", "ID", "SIS User ID"]
    assert len({person["link"] for person in people}) == len(people) == 4
    assert "the final takes 36 games" in course.said.err
    course.upload("Quill, Ada", "owls")
    course.upload("50104", "wei")
    assert rows(course.update()) == {
        "Night Owls": "playing",
        "Wang, Wei (50103)": "absent",
        "Wang, Wei (50104)": "playing",
        "random": "playing",
    }
    assert "Version 1 counts" in course.own_page("Żak, Łucja")
    assert "Give an id" in course.arena(*LEAGUE, "--new-link", "Wang, Wei", status=2).err


def test_with_an_id_a_change_of_name_or_team_name_changes_nothing_else(course):
    course.upload("Quill, Ada", "owls")
    course.upload("50103", "wei")
    pass_the_deadline()
    links, before = course.links(), course.update()
    edit_list("Quill, Ada", "Quille, Ada")
    edit_list("Night Owls", "Larks")
    edit_list('"Wang, Wei",50103', '"Wang, Wen",050103')
    after = course.update()
    assert (after["played"], after["phase"]) == (0, "closed")
    assert rows(after, "rank")["Larks"] == rows(before, "rank")["Night Owls"]
    assert rows(after, "version")["Wang, Wen"] == rows(before, "version")["Wang, Wei (50103)"]
    assert course.links()["Quille, Ada"] == links["Quill, Ada"]


def test_ids_that_pass_from_one_person_to_another_are_refused(without_ids):
    Path("class.csv").write_text("id,name\n1,Ada Quill\n2,Ben Okafor\n")
    assert rows(without_ids.update())["Ada Quill"] == "playing"
    Path("class.csv").write_text("id,name\n1,Abe Adler\n2,Ada Quill\n3,Ben Okafor\n")
    assert "line 3: Ada Quill has the id 2" in without_ids.arena(*LEAGUE, status=2).err


def test_without_one_it_is_said_and_rename_keeps_the_link_the_work_and_the_final(without_ids):
    course = without_ids
    pass_the_deadline()
    link, before = course.links()["Ada Quill"], course.update()
    edit_list("Quill", "Quille")
    assert course.update()["standings"] == before["standings"]
    assert "pass --rename 'Ada Quill' NEW" in course.said.err
    for _ in range(2):
        after = course.update("--rename", "Ada Quill", "Ada Quille")
        assert rows(after) == {"Ada Quille": "playing", "Ben Okafor": "absent", "random": "playing"}
    assert (after["played"], course.links()["Ada Quille"]) == (0, link)
    assert [row["bot"] for row in course.grades()].count("Ada Quille") == 1


def test_rename_may_come_before_the_edit(without_ids):
    link = without_ids.links()["Ada Quill"]
    without_ids.update("--rename", "ada quill", "Ada Quille")
    edit_list("Quill", "Quille")
    assert rows(without_ids.update())["Ada Quille"] == "playing"
    assert without_ids.links()["Ada Quille"] == link


def test_an_edit_that_drops_somebody_who_has_handed_in_says_so_and_loses_nothing(without_ids):
    without_ids.update()
    edit_list("Ada Quill\n", "")
    without_ids.links()
    assert "Ada Quill has handed in, and this config takes it out" in without_ids.said.err
    assert rows(without_ids.update())["Ada Quill"] == "retired"
    assert "Ada Quill was retired. Its work is kept" in without_ids.said.err
    edit_list("Ben", "Ada Quill\nBen")
    figures = without_ids.update()
    assert (rows(figures)["Ada Quill"], figures["played"]) == ("playing", 0)


def test_one_who_joins_a_new_team_brings_their_work(course):
    course.upload("50103", "wei")
    edit_list("Games 101,,7", "Games 101,Larks,7")
    edit_list("Games 102,,", "Games 102,Larks,")
    assert rows(course.update())["Larks"] == "playing"
    grades = {row["ID"]: row["state"] for row in course.grades() if row["bot"] == "Wang, Wei"}
    assert grades == {"50103": "playing", "50104": "playing"}


def test_a_folder_stays_with_its_person_and_never_shows_their_name(without_ids):
    as_folder("entries/Ben Okafor", bot_files(note="ben"))
    edit_config(bots=["entries/*"])
    Path("class.csv").write_text("id,name\n1,Ada Quill\n2,Ben Okafor\n")
    without_ids.update()
    edit_list("Okafor", "Okafor-Lee")
    assert rows(without_ids.update()) == {
        "Ada Quill": "playing",
        "Ben Okafor-Lee": "playing",
        "random": "retired",
    }
    edit_list("2,Ben Okafor-Lee\n", "")
    without_ids.site()
    assert "okafor" not in site_text().lower()


def test_the_final_waits_for_an_extension_and_says_so(course):
    course.upload("Quill, Ada", "owls")
    deadline = pass_the_deadline()
    assert course.update()["phase"] == "closed"
    edit_config(extensions={"50103": "2999-01-01T12:00Z"})
    assert "waits for the extension of 1 of the class&#39;s entries" in course.site()["index.html"]
    assert "extension of Wang, Wei (50103), until" in course.said.json["waiting_for"][0]
    course.upload("50103", "in time")
    with pytest.raises(Rejection, match="The deadline has passed"):
        course.upload("50104", "late")
    edit_config(extensions={"50103": in_seconds(0)})
    figures = course.update()
    assert (figures["phase"], len(figures["standings"])) == ("closed", 3)
    for extensions, cause in (
        ({"Wang, Wei": in_seconds(9)}, "several people are named"),
        ({"Quil, Ada": in_seconds(9)}, "Did you mean `Quill, Ada`"),
        ({"50103": deadline}, "must end after the `deadline`"),
    ):
        edit_config(extensions=extensions)
        assert cause in course.arena(*LEAGUE, status=2).err


@pytest.mark.parametrize("players", [2, 3, 4])
def test_the_yardstick_is_played_on_the_same_cards_whoever_else_is_in_the_class(course, players):
    edit_config(yardstick="expert", final=12, rules={"players": players, "target": 21})
    for name, note in ("Quill, Ada", "greedy 1"), ("50103", "greedy 2"):
        course.upload(name, note)
    pass_the_deadline()
    rates = rows(course.update(), "yardstick_win_rate")
    assert rates["Night Owls"] == rates["Wang, Wei (50103)"] > 0
    first, second = (
        [json.loads(line)["deals"] for line in log.read_text().splitlines()[1:]]
        for log in Path("league/logs/yardstick").glob("*-*-*.jsonl")
    )
    assert first == second
    with pytest.raises(Rejection):
        course.upload("50104", "late")
    assert rows(course.update("--admit", "50104"), "yardstick_win_rate").items() > {
        ("Night Owls", rates["Night Owls"])
    }
    assert len(list(Path("league/logs/yardstick").iterdir())) == 4
    assert "yardstick" not in own_logs("50103") + "".join(course.site())


def test_a_broken_yardstick_holds_the_final(course):
    as_folder("stick", bot_files(note="broken"))
    edit_config(yardstick="./stick")
    pass_the_deadline()
    assert "The yardstick has no working version" in course.update()["waiting_for"][0]


def test_the_grades_have_each_persons_columns_and_open_in_excel(course):
    edit_config(yardstick="greedy")
    course.upload("Quill, Ada", "expert")
    pass_the_deadline()
    (owls,) = (row for row in course.update()["entries"] if row["bot"] == "Night Owls")
    with open("grades.csv", "wb") as file:
        subprocess.run([*ARENA, "standings", "league", "--csv"], stdout=file, check=True)
    assert Path("grades.csv").read_bytes().startswith(b"\xef\xbb\xbfbot,games,")
    grades = {row["ID"]: row for row in table_of(Path("grades.csv").read_text("utf-8"))}
    ada, lucja, wei = grades["50101"], grades["50102"], grades["50103"]
    assert (lucja["bot"], lucja["Pod"], lucja["Quiz 1 (77)"]) == ("Żak, Łucja", "Night Owls", "8")
    for row in (ada, lucja):
        assert (row["rank"], row["version"]) == (str(owls["rank"]), owls["version"])
        assert row["received"][:19] == owls["received"][:19].replace("T", " ")
        low, high = (float(row[f"yardstick_win_rate_{end}"]) for end in ("low", "high"))
        assert low < float(row["yardstick_win_rate"]) == owls["yardstick_win_rate"] <= high
    assert (wei["state"], wei["rank"], wei["version"]) == ("absent", "", "")


def test_the_site_shows_aliases_and_not_who_is_broken_or_absent(course):
    course.upload("Quill, Ada", "owls", "broken")
    course.upload("50103", "broken")
    pages = course.site()
    aliases = rows(course.said.json, "alias")
    assert aliases["Night Owls"] in pages["index.html"]
    assert aliases["Wang, Wei (50103)"] not in site_text()
    assert personal_data_in(site_text() + own_logs("random")) == []
    for words in ("broken", "handed in nothing"):
        assert words not in re.sub("(?s)<style.*?</style>", "", pages["index.html"]).lower()

    async def rename(runner):
        owls = entrant_named(runner.league, "Night Owls")
        for refused in (
            "ada quill",
            "50104",
            "Random",
            aliases["Wang, Wei (50103)"],
            "x" * 31,
            ".",
        ):
            with pytest.raises(Rejection):
                await runner.uploads.choose_alias(owls, refused)
        await runner.uploads.choose_alias(owls, "<b>Peg Leg")

    course.running(rename, watching=False)
    pages = course.site()
    assert course.said.json["played"] == 0
    match_up = page_of(pages, "matches/")
    game = pages[re.search(r'href="\.\./(games/.*?)"', match_up)[1]]
    for page in (pages["index.html"], match_up, game):
        assert ("Peg Leg" in page, "<b>Peg" in page) == (True, False)
    assert "<b>Peg Leg" in own_logs("random")


def test_a_contest_of_the_third_release_keeps_its_links_and_games_and_hides_its_names(arena):
    then = lay_out_recorded("released-3", "closed")
    as_folder("out/site", {"bots/ada-1.html": "ada", "index.html": "ada"})
    Path("class.csv").write_text("id,name\n50101,ada\n50102,ben\n50103,cy\n")
    config = json.loads(Path("c.yaml").read_text())
    Path("c.yaml").write_text(json.dumps(config | {"entrants": "class.csv"}))
    command = "league", "c.yaml", "--out", "out"
    for _ in range(2):
        links = {row["name"]: row["link"] for row in table_of(arena(*command, "--links").out)}
        assert links == {row["name"]: row["link"] for row in table_of(then["links"])}
        now = arena(*command, "--json").json
        assert (now["played"], rows(now, "version")) == (0, rows(then["figures"], "version"))
    Path("out").rename("league")
    assert re.findall(r"\b(?:ada|ben)\b", site_text() + own_logs("cy")) == []


def test_downloaded_logs_are_reviewed_for_the_version_that_counts(course, arena):
    for note in ("first", "expert"):
        course.upload("50103", note)
        alias = rows(course.update(), "alias")["Wang, Wei (50103)"]
    assert "earlier/" in own_logs("50103")
    zipfile.ZipFile("logs.zip").extractall("unzipped")
    zipped, unzipped, whole = (
        arena("review", *words, "--json").json["bots"][0]
        for words in (
            ("logs.zip", "--bot", alias),
            ("unzipped", "--bot", alias),
            ("league", "--bot", "Wang, Wei (50103)"),
        )
    )
    assert zipped["games"] == 4
    assert zipped["total"] == unzipped["total"] == whole["total"]
    assert "2 versions of" in arena("review", "unzipped", "unzipped/earlier", "--bot", alias).err


def test_entries_are_grouped_by_their_moves():
    base, other = "0123" * 75, "3210" * 75
    entries = {"a": base, "b": other, "c": "ff" + other[2:], "d": "f" * 30 + other[30:]}
    entries |= {"slow": other[:60] + "-" * 240, "slower": other[:9] + "-" * 291}
    assert [each.words for each in find_copies(entries, {"greedy": base})] == [
        "these entries make the same moves as the starters, and greedy, in 300 of 300 positions: a",
        "these entries make the same moves in 298 of 300 positions: b, c, slow",
    ]


def test_copies_are_known_by_their_moves_and_only_the_organiser_is_told(arena, no_strays):
    def enter(name, *changes):
        arena("new", f"entries/{name}")
        source = (file := Path("entries", name, "bot.py")).read_text()
        for old, new in changes:
            assert old in source
            source = source.replace(old, new)
        file.write_text(source)

    def minding_fives(weight):
        fives = f"{weight} * (2 * request.own_crib - 1) * sum(rank(c) == 5 for c in thrown)"
        return "mean_show(kept, thrown)", f"mean_show(kept, thrown) + {fives}"

    disguise = ("worth", "merit"), ("MyBot", "Mine"), ("# IMPROVE ME", "\n    # By me")
    pairs = (
        "mean_show(kept, thrown) + (2 * request.own_crib - 1) * 2 * (len({*map(rank, thrown)}) < 2)"
    )
    enter("renamed", *disguise)
    enter("tuned", minding_fives(2), ("card), rank(card)", "card), -rank(card)"))
    enter("twin", minding_fives(2), ("card), rank(card)", "card), -rank(card)"), *disguise)
    enter("apart", ("mean_show(kept, thrown)", pairs), ("card), rank(card)", "card), -rank(card)"))
    league_config(games=2, rules={"target": 121})
    said = arena(*LEAGUE, "--json")
    found = [(each["bots"], each["house"], each["same"]) for each in said.json["copies"]]
    assert found == [(["renamed"], "greedy", 300), (["tuned", "twin"], None, 300)]
    assert "the same moves in 300 of 300 positions: tuned, twin" in said.err
    assert "same moves" not in site_text()


def test_a_class_goes_from_its_export_to_its_grades_in_the_browser(arena, no_strays):
    def hand_in(link, note):
        page.goto(server.url(link))
        page.set_input_files("input[type=file]", as_zip("bot.zip", bot_files(note=note)))
        page.click("text=Upload >> visible=true")
        page.locator("#counts", has_text="Version 1 counts").wait_for()

    Path("class.csv").write_text(CANVAS, "utf-8-sig")
    league_config(["random"], entrants=TEAMS, deadline=in_seconds(3600), yardstick="greedy")
    links = {row["ID"]: row["link"] for row in table_of(arena(*LEAGUE, "--links").out)}
    with browser_page(viewport={"width": 390, "height": 800}) as page, Server() as server:
        page.set_default_timeout(90_000)
        hand_in(links["50101"], "owls")
        page.fill("input[name=alias]", "Peg Leg")
        page.click("text=Change it")
        page.goto(server.url(links["50102"]))
        page.locator("#alias", has_text="Peg Leg").wait_for()
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")

        edit_list("Quill, Ada", "Quille, Ada")
        edit_config(deadline=in_seconds(0), extensions={"50103": in_seconds(3600)})
        server.wait_for(links["50101"], "Quille, Ada")
        server.wait_for("/", "The final waits for the extension")
        assert server.upload(links["50104"], zipped()).status == 403
        hand_in(links["50103"], "wei")
        assert "You have an extension" in page.inner_text("#deadline")
        edit_config(extensions={"50103": in_seconds(0)})
        page.locator("#yardstick").wait_for()
        Path("logs.zip").write_bytes(server.ask(f"{links['50103']}?logs").body)
        others = page.content().replace("Wang, Wei", "")
        page.click("text=The leaderboard")
        page.locator("#standings", has_text="Peg Leg").wait_for()
    with zipfile.ZipFile("logs.zip") as archive:
        others += "".join(name + archive.read(name).decode() for name in archive.namelist())
    assert personal_data_in(site_text() + others) == []
    grades = table_of(arena("standings", "league", "--csv").out)
    found = {(row["bot"], row["state"], bool(row["yardstick_win_rate"])) for row in grades}
    assert found == {
        ("Quille, Ada", "playing", True),
        ("Żak, Łucja", "playing", True),
        ("Wang, Wei", "playing", True),
        ("Wang, Wei", "late", False),
    }


def test_the_organisers_page_works_word_for_word(stand_in):
    Path("class.csv").write_text(CANVAS)
    config = fenced("docs/contests.md", "yaml")[0].replace("2027", "2999")
    Path("class.yaml").write_text(config)
    links, _, grades, marks = fenced("docs/contests.md", "sh")[0].splitlines()
    assert len(table_of(stand_in.arena(*links.partition(">")[0].split()[1:]).out)) == 4
    Path("class.yaml").write_text(config.replace("2999", "2020"))
    stand_in.arena("league", "class.yaml", "--out", "autumn")
    assert "Section,Cribbage bot\n" in stand_in.arena(*marks.partition(">")[0].split()[1:]).out
    assert len(table_of(stand_in.arena(*grades.partition(">")[0].split()[1:]).out)) == 4
