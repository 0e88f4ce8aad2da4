"""The gradebook changes the marks that were earned in this run, and nothing else on the site."""

import copy

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from manasci import InputError, puzzle
from manasci.classroom import assign, grade
from tests.classroom.homework import site_models

# A roster, and the gradebook that it gives if Ida scores 100 and Ben is absent.
SITES = {
    "canvas": (
        "Student,ID,SIS User ID,SIS Login ID,Section,Email etiquette (7),Duel (8),Current Score\n"
        "    Points Possible,,,,,5.00,20.00,(read only)\n"
        '"Marsh, Ida",501,,imarsh,S1,4,,80\n"Okoye, Ben",502,,bokoye,S2,3,,60\n',
        'Student,ID,SIS User ID,SIS Login ID,Section,Duel (8)\n"Marsh, Ida",501,,imarsh,S1,20.0\n',
    ),
    "brightspace": (
        "OrgDefinedId,Last Name,First Name,Login quiz Points Grade,"
        "Duel Points Grade <Numeric MaxPoints:10 Weight:5>,End-of-Line Indicator\n"
        "#001,Marsh,Ida,7,,#\n#002,Okoye,Ben,8,,#\n",
        "OrgDefinedId,Last Name,First Name,Duel Points Grade <Numeric MaxPoints:10 Weight:5>,"
        "End-of-Line Indicator\n#001,Marsh,Ida,10.0,#\n",
    ),
    "blackboard": (
        "Last Name\tFirst Name\tUsername\tLast Access\tDuel 2 [Total Pts: 9 Score] |41\t"
        "Duel [Total Pts: 100 Score] |42\nMarsh\tIda\tim\t2026-10-01\t9\t\nOkoye\tBen\tbo\t\t8\t\n",
        "Last Name,First Name,Username,Duel [Total Pts: 100 Score] |42\nMarsh,Ida,im,100.0\n",
    ),
    "gradescope": (
        "Name,SID,Duel,Duel - Max Points\nIda Marsh,1,,20\nBen Okoye,2,,20\n",
        "Name,SID,Duel\nIda Marsh,1,20.0\n",
    ),
    "google classroom": (
        "Surname,First name,Email Address,Duel\nDate,,,2-Oct-26\nPoints,,,20\n"
        "Marsh,Ida,im@example.edu,\nOkoye,Ben,bo@example.edu,\n",
        "Surname,First name,Email Address,Duel\nMarsh,Ida,im@example.edu,20.0\n",
    ),
    "a spreadsheet": (
        "Name,Student ID,Email exercise,Matrices\nIda Marsh,007,9,8\nBen Okoye,008,7,6\n",
        "Name,Student ID,Duel\nIda Marsh,007,100.0\n",
    ),
}


@pytest.fixture
def answers(tmp_path):
    def write(world):
        best = puzzle.ranking(world)["spells"][0]
        (tmp_path / "answers.csv").write_text(f'name,spells\nIda Marsh,"{", ".join(best)}"\n')
        return tmp_path / "answers.csv"

    return write


def lines(path):
    return sorted(path.read_text(encoding="utf-8").splitlines())


@pytest.mark.parametrize("site", SITES)
def test_the_roster_comes_back_with_only_these_marks(tmp_path, quick_worlds, answers, site):
    text, expected = SITES[site]
    (roster := tmp_path / "roster.csv").write_text(text)
    grade(answers(puzzle.PUBLISHED), tmp_path / "given", roster=roster, column="Duel")
    assert (tmp_path / "given" / "gradebook.csv").read_text() == expected

    key = assign(roster, tmp_path / "homework", duels=50).key
    roster.unlink()
    (ida,) = key.glob("*Ida*.json")
    grade(answers(puzzle.read_truth(ida)), tmp_path / "stored", key=key, column="Duel")
    assert lines(tmp_path / "stored" / "gradebook.csv") == sorted(expected.splitlines())


def test_no_column_of_the_site_is_filled_unasked(tmp_path, answers):
    (roster := tmp_path / "roster.csv").write_text(SITES["canvas"][0])
    table = grade(answers(puzzle.PUBLISHED), tmp_path, roster=roster)
    assert "Section,score\n" in (tmp_path / "gradebook.csv").read_text()
    assert "--column with 'Email etiquette' or 'Duel'" in table.attrs["gradebook_note"]
    with pytest.raises(InputError, match="identifies the students"):
        grade(tmp_path / "answers.csv", roster=roster, column="id")


PEOPLE = [
    ("Ida", "Marsh", "imarsh"),
    ("Ben", "Okoye", "bo"),
    ("Zoë", "Núñez", "zn7"),
    ("Al", "Low", "al"),
]


@pytest.fixture(scope="module")
def scored():
    """Each pick with its score, worked out here from the exact win rates."""
    table = puzzle.ranking(puzzle.PUBLISHED)
    rates, mixed = table["win_probability"], table["attacks"].between(1, 2)
    scores = 100 * (rates - rates[mixed].mean()) / (rates.max() - rates[mixed].mean())
    return list(zip(table["spells"].map(", ".join), scores, strict=True))


@settings(max_examples=80, derandomize=True, deadline=None)
@given(
    kind=st.sampled_from(site_models.SITES),
    language=st.sampled_from(["en", "other"]),
    maximum=st.sampled_from([1, 7.5, 20, 100, 1000]),
    shows_maximum=st.booleans(),
    held=st.dictionaries(st.integers(0, 3), st.sampled_from([0.0, 0.5, 1.0, "EX"])),
    picks=st.dictionaries(st.integers(0, 3), st.none() | st.integers(0, 219), min_size=1),
    delimiter=st.sampled_from(",;\t"),
)
def test_an_upload_changes_only_the_marks_earned(
    tmp_path_factory,
    write_sheet,
    scored,
    kind,
    language,
    maximum,
    shows_maximum,
    held,
    picks,
    delimiter,
):
    folder, site = (
        tmp_path_factory.mktemp("site"),
        kind(PEOPLE, maximum, held, language, shows_maximum),
    )
    roster = write_sheet(folder / "export.csv", site.export(), delimiter=delimiter)
    rows = [
        [" ".join(PEOPLE[at][:2]), "no idea" if pick is None else scored[pick][0]]
        for at, pick in picks.items()
    ]
    sheet = write_sheet(folder / "answers.csv", [["name", "spells"], *rows])
    title = site.column if "Moodle" in kind.__name__ else site_models.TITLE
    options = {"roster": roster, "column": title, "answer": "spells"}
    is_unstated = kind is site_models.MoodleGradebook or (
        kind is site_models.Blackboard and language != "en"
    )
    if is_unstated or not shows_maximum:
        with pytest.raises(InputError, match="Pass --points N"):
            grade(sheet, folder, **options)
        options["points"] = maximum
    table = grade(sheet, folder, **options)
    assert f"out of {maximum:g}," in table.attrs["gradebook_note"]

    before = copy.deepcopy(site)
    site.upload((folder / "gradebook.csv").read_text(encoding="utf-8"))
    earned = {
        at: max(scored[pick][1], 0) * maximum / 100
        for at, pick in picks.items()
        if pick is not None
    }
    assert site.marks == pytest.approx(before.marks | earned, abs=0.006)
    assert all(0 <= site.marks[at] <= maximum for at in earned)
    assert (site.maximum, site.touched) == (maximum, [])


@pytest.mark.parametrize(
    ("text", "options", "complaint"),
    [
        (SITES["canvas"][0], {"column": "Duel", "points": 100}, "is out of 20"),
        (SITES["canvas"][0], {"column": "etiquette"}, "only part of"),
        (SITES["canvas"][0], {"points": 0}, "above 0"),
        (SITES["canvas"][0], {"points": float("nan")}, "above 0"),
        (SITES["canvas"][0].replace("20.00", "1.000"), {"column": "Duel"}, "--points N"),
        (SITES["canvas"][0].replace("Duel", "score"), {}, "already has a column"),
        (SITES["a spreadsheet"][0], {"column": "Matrices"}, "--points N"),
    ],
)
def test_an_uncertain_scale_is_asked_for(tmp_path, answers, text, options, complaint):
    (roster := tmp_path / "roster.csv").write_text(text)
    with pytest.raises(InputError, match=complaint):
        grade(answers(puzzle.PUBLISHED), tmp_path / "out", roster=roster, **options)
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("site", "new"),
    [
        ("canvas", 'Section,Later\n    Points Possible,,,,,5.0\n"Marsh, Ida",501,,imarsh,S1,5.0\n'),
        ("brightspace", "Later Points Grade,End-of-Line Indicator\n#001,Marsh,Ida,5.0,#\n"),
    ],
)
def test_a_column_is_new_only_if_a_fresh_export_lacks_it(
    tmp_path, quick_worlds, answers, site, new
):
    (roster := tmp_path / "roster.csv").write_text(SITES[site][0])
    key = assign(roster, tmp_path / "homework", duels=50).key
    sheet = answers(puzzle.read_truth(next(key.glob("*Ida*.json"))))
    options, book = {"key": key, "column": "Later", "force": True}, tmp_path / "gradebook.csv"
    with pytest.raises(InputError, match="may have one by now"):
        grade(sheet, tmp_path, **options)
    grade(sheet, tmp_path, points=5, **options)
    assert "Points Possible" not in book.read_text()
    grade(sheet, tmp_path, points=5, roster=roster, **options)
    assert book.read_text().endswith(new)


def test_a_roster_that_has_changed_since_the_key(homework, students, ranked, tmp_path):
    (roster := tmp_path / "roster.csv").write_text(
        "Name,Email,Section\nAda Reed,ar2@example.org,B\nNew Comer,nc@example.org,A\n"
    )
    rows = [f'{who}@example.org,"{", ".join(ranked[2][0])}"' for who in ("ar2", "nc")]
    (tmp_path / "a.csv").write_text("\n".join(["email,spells", *rows]))
    with pytest.warns(UserWarning, match="not in the gradebook: .*Łucja"):
        table = grade(tmp_path / "a.csv", tmp_path, key=homework, roster=roster)
    assert (tmp_path / "gradebook.csv").read_text() == (
        "Name,Email,Section,score\nAda Reed,ar2@example.org,B,100.0\n"
    )
    assert table.query("check")[["name", "reason"]].to_numpy().tolist() == [
        ["New Comer", "no puzzle"]
    ]
    assert "New Comer" in (tmp_path / "leaderboard.html").read_text(encoding="utf-8")
