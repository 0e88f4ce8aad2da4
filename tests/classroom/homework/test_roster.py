import re
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from manasci import InputError
from manasci.classroom._homework._students.names import folder_names, loose_keys
from manasci.classroom._homework._students.roster import read_roster

AWKWARD = [
    *("CON", "con.txt", "Nul .x", "COM¹", "lpt9", "Student Jr.", "Student Jr", "..", ".", "???"),
    *("../up", "up", "C:\\up", "a/b", "A:B", "=1+1", "-rf", "Zoë", "ZOE", "Zoe\u0308", "Zoe (2)"),
    *("学" * 200, "学" * 199, "𠀀" * 200, "ß", "SS", "a\0b"),
]


@given(st.lists(st.text(max_size=60), unique=True, max_size=5))
def test_folders_are_safe_and_distinct_on_any_disk(others):
    folders = folder_names(dict.fromkeys([*AWKWARD, *others])).values()
    for folder in folders:
        assert not re.search(r'[<>:"/\\|?*=~\x00-\x1f]|^[ .-]|[ .]$|^$', folder)
        assert not re.fullmatch(r"CON|PRN|AUX|NUL|(COM|LPT).", folder.split(".")[0].strip().upper())
        assert len(f"{folder}.json".encode()) < 255
    assert len({unicodedata.normalize("NFD", f).casefold() for f in folders}) == len(folders)


def test_ordinary_names_are_their_own_folders():
    names = ["Student 01", "Étudiant Zoë", "O'Student-Two", "学生", "छात्र", "Conrad"]
    assert list(folder_names(names).values()) == names


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("name\nStudent, A\n007\nNA\n", ["Student, A", "007", "NA"]),
        ("Class list;\nID;Full Name\n1; Student  A \n\n2;Student B\n", ["Student A", "Student B"]),
        ("Surname,First name\nA,Student\nB,Student\n", ["Student A", "Student B"]),
        ("Name,Surname\nAda,Reed\nBo,Lee\n", ["Ada Reed", "Bo Lee"]),
        ("Name,Surname\nAda Reed,Reed\nBo Lee,Lee\n", ["Ada Reed", "Bo Lee"]),
        ("Name;Vorname\nReed;Ada\nLee;Bo\n", ["Ada Reed", "Bo Lee"]),
        ("Nom;Prénom\nReed;Ada\nLee;Bo\n", ["Ada Reed", "Bo Lee"]),
        ("Email\na@example.org\nb@example.org\n", ["a@example.org", "b@example.org"]),
        ("name,email\nAda,a@example.org\nAda,b@example.org\n", ["Ada", "Ada"]),
        ("Name,Role\nAda Reed,Designer\nBo Lee,Tester\n", ["Ada Reed", "Bo Lee"]),
        ("Name,Notes\nPage J,\nGroup 1,\nBo Lee,late\n", ["Page J", "Group 1", "Bo Lee"]),
        ("Last name,First name,ID\nDate,,7\nPoints,Bo,8\n", ["Date", "Bo Points"]),
    ],
)
def test_rosters_as_people_keep_them(tmp_path, text, names):
    (tmp_path / "roster.csv").write_text(text, encoding="utf-8")
    assert [person.name for person in read_roster(tmp_path / "roster.csv").people] == names


GRADEBOOKS = {
    "canvas": (
        "Student,ID,SIS Login ID,Section,Quiz 1 (101)\n,,,,Manual Posting\n"
        '    Points Possible,,,,10.00\n"Reed, Ada",11,ar,S,9\n"Lee, Bo",12,bl,S,8\n'
        '"Student, Test",99,9f8e,S,\n',
        ["Student", "ID", "SIS Login ID"],
        [2, 3, 6],
    ),
    "moodle": (
        "First name,Last name,ID number,Email address,Grade/10.00\nAda,Reed,11,a@example.org,9\n"
        "Bo,Lee,12,b@example.org,8\n,Overall average,,,8.50\n",
        ["First name + Last name", "ID number", "Email address"],
        [4],
    ),
    "blackboard": (
        "Last Name,First Name,Username,Student ID,Child Course ID\nReed,Ada,ar,11,c\n"
        "Tutor_PreviewUser,A,t_previewuser,,c\nLee,Bo,bl,12,c\n",
        ["First Name + Last Name", "Username", "Student ID"],
        [3],
    ),
    "with staff": (
        "Name,SID,Role\nAda Reed,11,Student\nTutor One,3,TA\nBo Lee,12,Student\n"
        "Demo Student,9,Student\n",
        ["Name", "SID"],
        [3, 5],
    ),
    "headings": (
        "No,Name,ID\n,Section A,\n1,Ada Reed,11\n2,Bo Lee,12\nPrinted on 2026-10-02,,\n",
        ["Name", "ID"],
        [2, 5],
    ),
    "summary": (
        "Name,Mark\nAda Reed,70\nBo Lee,80\nAverage,75\nMax,80\nMin,70\n",
        ["Name"],
        [4, 5, 6],
    ),
    "two sections": (
        "name,id,points\nAda Reed,11,1\nname,id,points\nBo Lee,12,2\nAda Reed,11,1\nTotal,,4\n",
        ["name", "id"],
        [3, 5, 6],
    ),
}


@pytest.mark.parametrize("site", GRADEBOOKS)
def test_rows_that_are_not_students_are_left_out_and_listed(tmp_path, site):
    text, columns, rows = GRADEBOOKS[site]
    (tmp_path / "roster.csv").write_text(text, encoding="utf-8")
    roster = read_roster(tmp_path / "roster.csv")
    assert [sorted(re.findall(r"\w+", person.name)) for person in roster.people] == [
        ["Ada", "Reed"],
        ["Bo", "Lee"],
    ]
    assert (roster.columns, sorted(entry["row"] for entry in roster.left_out)) == (columns, rows)


@pytest.mark.parametrize(
    ("name", "typed"),
    [
        ("Łukasz Wałęsa", "walesa, lukasz"),
        ("Søren Æbelø", "Soren Aebelo"),
        ("Jürgen Weiß", "Juergen Weiss"),
        ("Đorđe O’Işık", "Dorde OIsik"),
        ("山田 太郎", "山田太郎"),
    ],
)
def test_names_match_as_people_type_them(name, typed):
    assert loose_keys(name) & loose_keys(typed)
    assert not loose_keys(name) & loose_keys(typed + "a")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("name\nStudent A\nB\nSTUDENT  a\n", "rows 2 and 4: 'STUDENT a' is listed twice"),
        ("id,name\n1,A\n2,\n", "row 3.*gives no name"),
        ("id,mark\n1,2\n", "no column headed 'name'"),
        ("name\n", "lists 0 students"),
        ("name\n" + "x" * 201, "over 200 characters"),
        ("name\n" + "\n".join(f"S{i}" for i in range(1001)), "lists 1,001 students"),
    ],
    ids=["twice", "blank", "no column", "empty", "long", "many"],
)
def test_bad_rosters_are_refused_with_the_cause(tmp_path, text, message):
    (tmp_path / "roster.csv").write_text(text, encoding="utf-8")
    with pytest.raises(InputError, match=message):
        read_roster(tmp_path / "roster.csv")


def test_folders_drop_the_letters_that_the_file_system_cannot_hold(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("os.fsencode", lambda name: name.encode("ascii"))
        folders = folder_names(["Zoë Müller", "李明", "王芳"])
    assert list(folders.values()) == ["Zoe Muller", "student", "student (2)"]


def test_a_lone_row_with_no_id_is_kept_and_shown(tmp_path):
    (path := tmp_path / "roster.csv").write_text("name,id\nPunkty,\nAda Reed,11\nBo Lee,12\n")
    with pytest.warns(UserWarning, match="'Punkty' came with no email or id"):
        assert len(read_roster(path).people) == 3
