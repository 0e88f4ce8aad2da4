"""A class's download, as each site names it: a student gets their own mark, or none and a flag."""

import io
import json
import re
import zipfile
from datetime import datetime, timedelta

import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup

from manasci import InputError
from manasci.classroom import grade, hand_in
from manasci.records import read_table

SHOWN = ["<b>Bold</b>", "=1+1", "Ada Reed (1)", "Ada Reed (2)", "Łucja Søren"]
pytestmark = pytest.mark.filterwarnings("ignore:.*does not show who uploaded")
START = datetime(2026, 9, 29, 23, 0)


@pytest.fixture(scope="module")
def texts(perfect, ranked, tmp_path_factory):
    """For each student, three hand-ins that differ in their spells. The first is perfect."""
    folder = tmp_path_factory.mktemp("hand-ins")
    return [
        [
            hand_in(**(right | {"spells": spells}), out=folder / f"{at}.json").read_bytes()
            for spells in ranked[at][:30:10]
        ]
        for at, right in enumerate(perfect)
    ]


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return buffer.getvalue()


@pytest.fixture
def graded(homework, tmp_path):
    def graded(files, **options):
        data = files if isinstance(files, bytes) else zipped(files)
        (tmp_path / "download.zip").write_bytes(data)
        return grade(tmp_path / "download.zip", tmp_path, key=homework, force=True, **options)

    return graded


def marks(table):
    return table.query("status == 'marked'").set_index("Student ID")["mark"].to_dict()


def path_on(site, student, number, serial, name):
    """Where a site puts a student's upload. `serial` counts the uploads of the whole class."""
    when, label = START + timedelta(minutes=317 * serial), student.name.replace("/", "")
    clock = f"{when.hour % 12 or 12}{when:%M %p}"
    login = student.ids["email"].partition("@")[0]
    words = re.findall(r"\w+", student.name.lower().replace("ł", "l").replace("ø", "o"))
    return {
        "canvas": f"{''.join(words[::-1])}_{500 + number}_{995 + serial}_{name}",
        "canvas quiz": f"{'_'.join(words)}{500 + number}_question_8_{995 + serial}_{name}",
        "brightspace": f"{700 + number}-55 - {label} - {when:%b} {when.day}, 2026 {clock}/{name}",
        "brightspace, flat": f"{700 + number}-55 - {label} - {when:%d %B %Y %H%M} - {name}",
        "blackboard": f"HW_1_{login}_attempt_{when:%Y-%m-%d-%H-%M-%S}_{name}",
        "moodle": f"{label}_{20 + number}_assignsubmission_file/{serial} {name}",
        "gradescope": f"export/submission_{900 - serial}/{name}",
        "teams": f"Submitted files/{student.folder}/Duel/Version {serial + 1}/{name}",
        "id folders": f"{student.ids['Student ID']}/{serial} {name}",
        "anonymous": f"upload {serial} {name}",
    }[site], when


SITES = ["canvas", "brightspace", "brightspace, flat", "blackboard", "gradescope", "teams"]
BY_NAME = ["canvas", "brightspace", "brightspace, flat", "moodle"]
UNORDERED = ["moodle", "id folders", "anonymous"]


@pytest.mark.parametrize("site", SITES + UNORDERED)
def test_each_student_gets_their_latest_mark_or_a_flag(graded, students, texts, tmp_path, site):
    answered = settled = 0
    for seed in range(6):
        random, files, metadata, latest = np.random.default_rng([seed, len(site)]), {}, "---\n", {}
        copied = {}
        for serial, number in enumerate(random.integers(0, 5, 9)):
            student = students[number]
            kind = random.choice(["own", "copy", "damaged", "notebook"], p=[0.7, 0.1, 0.1, 0.1])
            data = texts[(number + (kind == "copy")) % 5][random.integers(3)]
            # The file's own clock says nothing of when it was uploaded.
            data = json.dumps(json.loads(data) | {"written": f"20{random.integers(10, 40)}-01-01"})
            sent = {"hand-in.json": data[:150] if kind == "damaged" else data}
            sent = {"homework.ipynb": "{}"} if kind == "notebook" else sent
            sent |= {"notes.json": "{oops"} if kind == "own" and random.random() < 0.3 else {}
            for name, content in sent.items():
                path, when = path_on(site, student, number, serial, name)
                files[path] = content
            metadata += (
                f"submission_{900 - serial}:\n  :submitters:\n  - :name: {json.dumps(student.name)}"
                f"\n    :email: {student.ids['email']}\n  :created_at: {when}.938335000 Z\n...\n"
            )
            if kind == "own":
                latest[student] = ", ".join(json.loads(data)["spells"])
            elif kind == "copy" and (site == "anonymous" or (number == 1 and site in BY_NAME)):
                # No name shows who sent it, or the name is that of the puzzle's owner too.
                copied[students[(number + 1) % 5]] = ", ".join(json.loads(data)["spells"])
            elif kind != "notebook" and site != "anonymous":
                latest[student] = None
        files |= {"export/submission_metadata.yml": metadata} if site == "gradescope" else {}
        table, latest = graded(files), copied | latest

        for student in students:
            rows = table[table["Student ID"] == student.ids["Student ID"]]
            counted = rows.query("status == 'marked'")["spells"].tolist()
            if counted and student in copied and student.name == "Ada Reed" and site in BY_NAME:
                assert rows["check"].any()  # Her namesake sent it, or may have.
            elif counted:
                assert counted == [latest[student]]
            elif student in latest:
                assert rows["check"].any()
            answered, settled = answered + bool(latest.get(student)), settled + len(counted)
        listed = [*table["file"], *read_table(tmp_path / "passed-over.csv").text("file")]
        assert set(listed) - {""} == set(files)
        assert len(pd.read_csv(tmp_path / "gradebook.csv")) == len(marks(table))
        page = BeautifulSoup((tmp_path / "leaderboard.html").read_bytes(), "html.parser")
        assert sorted(name.text for name in page.select("bdi")) == SHOWN
    # Flagging everyone would be no answer. With no order, only a student's one file can be marked.
    assert settled >= (0.8 * answered if site in SITES else 1)


def test_files_in_no_order_are_listed_and_one_flag_settles_them(graded, texts):
    files = {"0011/hand-in.json": texts[0][1], "0011/hand-in (1).json": texts[0][0]}
    table = graded(files)
    assert not marks(table)
    assert all(name in table.query("check")["reason"].iloc[0] for name in files)
    table = graded(files, use="(1)")
    assert marks(table) == {"0011": 100} and not table["check"].any()
    with pytest.raises(InputError, match="one readable hand-in"):
        graded(files, use="hand-in")


@pytest.mark.parametrize(
    "name",
    [
        "bboldb_2_99_sorenlucja_1_99_hand-in.json",
        "bboldb_2_99_HW_ls_attempt_2030-01-01-00-00-00.json",
        "0014/sorenlucja_1_99_hand-in.json",
        "0014/Łucja Søren/hand-in.json",
    ],
)
def test_what_a_classmate_calls_a_file_changes_no_mark(graded, texts, name):
    table = graded({"sorenlucja_1_5_hand-in.json": texts[0][0], name: texts[0][2]})
    assert marks(table) == {"0011": 100}
    assert table.query("check")["Student ID"].tolist() == ["0014"]


def test_an_upload_by_someone_not_on_the_roster_is_nobodys_mark(graded, texts):
    files = {"Zed Other_1_assignsubmission_file/a.json": texts[0][0]}
    files["Ada B. Reed_2_assignsubmission_file/a.json"] = texts[1][0]
    files["=1+1_3_assignsubmission_file/a.json"] = texts[4][0]
    assert marks(graded(files)) == {"0012": 100, "0015": 100}
    assert len(marks(graded(files, use="Zed"))) == 3
    blind = {f"Participant_{n}_assignsubmission_file/a.json": texts[n][0] for n in range(2)}
    assert len(marks(graded(blind))) == 2


def test_a_partners_name_in_a_files_name_is_no_proof(graded, texts):
    table = graded({"a.json": texts[0][1], "fixed with Ada Reed.json": texts[0][0]})
    assert not marks(table) and table.query("name == 'Łucja Søren'")["check"].all()


@pytest.mark.parametrize(
    ("own", "other"),
    [
        ("HW_3_0011_attempt_2026-10-02-09-00-00_a", "HW_3_0014_attempt_2026-10-01-09-00-00_a"),
        ("hw_3_0011_hand-in", "hw_3_0014_hand-in"),
        ("STAT_210_01_hw/0011/a", "STAT_210_01_hw/bb/a"),
        (". Łucja Søren_1_assignsubmission_file/a", "Bo Ld_2_assignsubmission_file/a"),
        ("Łucja Søren/Duel/Version 1/a", "Bo Ld/Duel/Version 2/a"),
        ("HW_ls_attempt_2026-10-02-09-00-00_a", "HW_zz_attempt_2026-10-03-09-00-00_a"),
        ("0011/a", "Bo Ld/a"),
        ("sorenlucja_1_5_a", "sorenlucja_1_6_w.zip/old/a"),
    ],
)
def test_a_file_that_is_not_surely_the_owners_latest_is_never_marked(graded, texts, own, other):
    def download(*pairs):
        parts = [(f"{name}.json".partition(".zip/"), data) for name, data in pairs]
        return {a + z[:-1]: zipped({b: data}) if z else data for (a, z, b), data in parts}

    assert marks(graded(download((own, texts[0][0])))) == {"0011": 100}
    table = graded(download((own, texts[0][0]), (other, texts[0][2])))
    assert marks(table) in ({}, {"0011": 100}) and table["check"].any()
    if ".zip" not in other:
        assert marks(graded(download((own, texts[0][0]), (other, texts[4][0])))) == {"0011": 100}


@pytest.mark.parametrize("name", ["final.7z", "work.ipynb", "hand-in.json", "hand-in.json.txt"])
def test_a_later_upload_with_no_answer_is_flagged(graded, texts, name):
    first, later = (f"7-5 - Łucja Søren - Oct {day}, 2026 915 AM" for day in (2, 3))
    table = graded({f"{first}/hand-in.json": texts[0][0], f"{later}/{name}": "{}"})
    assert set(table.query("check")["Student ID"]) == {"0011"}


@pytest.mark.parametrize("name", ["work.zip", "work.7z", "work.tar.gz", "answer.json"])
@pytest.mark.parametrize("site", [*SITES, *UNORDERED[:2], "canvas quiz", "blind", "named"])
def test_a_later_upload_that_cannot_be_opened_is_never_ignored(graded, students, texts, site, name):
    def path(serial, name):
        own = {"blind": f"anon_x7_{serial}_{name}", "named": f"Søren Łucja {serial} {name}"}
        return own.get(site) or path_on(site, students[0], 0, serial, name)[0]

    files = {path(1, "hand-in.json"): texts[0][0], path(2, name): "PK, and no more"}
    if site == "gradescope":
        files["export/submission_metadata.yml"] = "".join(
            f"submission_{900 - n}:\n  :submitters:\n  - :email: ls@example.org\n"
            f"  :created_at: 2026-10-0{n} 09:00:00 Z\n"
            for n in (1, 2)
        )
    table = graded(files)
    first = table.set_index("file").loc[path(1, "hand-in.json")]
    assert first["check"] and path(2, name) in first["reason"] + first["note"]
    assert bool(marks(table)) == (site in (*UNORDERED, "named"))


def test_an_earlier_damaged_upload_changes_nothing(graded, texts):
    table = graded({"sorenlucja_1_5_work.zip": "PK", "sorenlucja_1_6_hand-in.json": texts[0][0]})
    assert marks(table) == {"0011": 100} and not table["check"].any()


@pytest.mark.parametrize(
    "style",
    [
        "{last}_{first}501_question_88_9001_hand-in.json",
        "{last}{first}501.json",
        "{first}{last}2026-hand-in.json",
        "hand-in ({last}, {first}).json",
        "week 3 {last}.json",
        "hw-{login}@example.org-hand-in.json",
        "{id}_hand-in.json",
        "HW_unknown_attempt_2026-10-02-09-00-00_{first} {last}.json",
        "export/submission_7/{first} {last}.json",
    ],
)
def test_a_path_that_names_a_classmate_is_never_marked(graded, texts, style):
    name = style.format(first="lucja", last="soren", login="ls", id="0011")
    if "unknown" not in name:
        assert marks(graded({name: texts[0][0]})) == {"0011": 100}
    table = graded({name: texts[3][0]})
    assert not marks(table) and table.set_index("file").loc[name, "check"]


def test_a_path_that_names_the_owner_and_a_classmate_is_not_marked(graded, texts):
    assert not marks(graded({"Łucja Søren and Ada Reed.json": texts[0][0]}))
    assert not marks(graded({"Łucja Søren_0014_hand-in.json": texts[0][0]}))


def test_uploaders_that_cannot_be_told_are_counted_once(graded, texts):
    files = {"a.json": texts[0][0], "b.json": texts[1][0], "0014_c.json": texts[3][0]}
    with pytest.warns(UserWarning) as caught:
        assert len(marks(graded(files))) == 3
    assert [str(warning.message)[:24] for warning in caught] == ["For 2 of the 3 hand-ins,"]


def test_a_lone_notebook_under_a_longer_name_is_not_absence(graded, texts):
    files = {"Łucja M Søren_1_assignsubmission_file/a.ipynb": "{}"}
    table = graded(files | {"=1+1_3_assignsubmission_file/a.json": texts[4][0]})
    assert table.query("name == 'Łucja Søren'")["reason"].item().startswith("may have answered")


def test_large_files_in_a_shared_folder_crowd_out_no_hand_in(graded, texts):
    files = {f"Ada Reed {number}.json": " " * 200_000 for number in range(110)}
    assert marks(graded(files | {"Łucja Søren.json": texts[0][0]})) == {"0011": 100}


BAD_UPLOADS = {
    "many files": lambda: {"0012/w.zip": zipped({f"{n}.json": "{}" for n in range(20_000)})},
    "many, unpacked": lambda: {f"0012/{n}.json": "" for n in range(20_001)},
    "not a zip": lambda: {"0012/w.zip": "PK"},
    "deep zip": lambda: {"0012/w.zip": zipped({"x.zip": zipped({})})},
    "corrupt entry": lambda: {"0012/hand-in.json": "SPOILT"},
    "huge number": lambda: {
        "0012/a.json": '{"manasci_hand_in": 1, "puzzle": "", "spells": [], '
        f'"forecasts": [1{"0" * 400}]}}'
    },
    "false metadata": lambda: {"0012/submission_metadata.yml": "[", "0012/hand-in.json": "["},
}


@pytest.mark.parametrize("kind", BAD_UPLOADS)
def test_one_bad_upload_affects_only_its_student(graded, texts, students, tmp_path, kind):
    data = zipped({"0011/hand-in.json": texts[0][0], **BAD_UPLOADS[kind]()})
    table = graded(data.replace(b"SPOILT", b"spoilt"))
    assert marks(table) == {"0011": 100}
    assert table.query("check")[["Student ID", "reason"]].to_numpy().tolist() == [
        ["0012", "unreadable file"]
    ]
    page = (tmp_path / "feedback" / f"{students[1].folder}.html").read_text(encoding="utf-8")
    assert "could not be read" in page and "Run the last cell of your notebook" in page
    assert "Ask for" not in page and "--use" not in page


def test_feedback_says_what_went_wrong_and_names_no_classmate(graded, texts, students, tmp_path):
    table = graded({"0011/homework.ipynb": "{}", "0012/hand-in.json": texts[0][0]})
    assert table["status"].tolist().count("no answer") == 3
    lucja, ada, absent = (
        (tmp_path / "feedback" / f"{s.folder}.html").read_text(encoding="utf-8")
        for s in students[:3]
    )
    assert "but not the hand-in.json" in lucja and "No answer was received" in absent
    assert "answers another student" in ada and "Søren" not in ada


def test_grades_inside_the_download_are_not_uploads(homework, texts, tmp_path):
    (tmp_path / "hand-in.json").write_bytes(texts[0][0])
    first, again = (grade(tmp_path, tmp_path / "out", key=homework, force=True) for _ in "12")
    pd.testing.assert_frame_equal(first, again)
    (tmp_path / "grades.csv").write_text("a student's own")
    with pytest.raises(InputError, match="is an input"):
        grade(tmp_path, tmp_path, key=homework, force=True)
