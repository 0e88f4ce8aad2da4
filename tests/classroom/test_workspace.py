import json
import shutil

import pytest

from manasci import InputError
from manasci.classroom import find_workspace, lesson_data
from manasci.classroom._course.lessons import shipped_notebooks
from manasci.classroom._setup.doctor import check_workspace
from manasci.puzzle import PUBLISHED, TWISTS, generate
from tests.workspaces import MARKER


@pytest.fixture
def root(tmp_path, monkeypatch):
    folder = tmp_path / "ma classe é"
    (folder / "notebooks" / "deep").mkdir(parents=True)
    (folder / MARKER).write_text('{"format": 1, "student": false}')
    monkeypatch.chdir(folder / "notebooks" / "deep")
    return folder


def test_found_from_a_subfolder(root):
    assert find_workspace().root == root


def test_the_source_checkout_is_a_workspace(request, monkeypatch):
    monkeypatch.chdir(request.path.parent)
    assert find_workspace().root == request.config.rootpath


def test_another_project_is_not_one(tmp_path, monkeypatch):
    (tmp_path / "pyproject.toml").touch()
    (tmp_path / "notebooks").mkdir()
    monkeypatch.chdir(tmp_path)
    with pytest.raises(InputError, match="manasci init"):
        find_workspace()


@pytest.mark.parametrize(
    ("marker", "message"), [('{"format": 2}', "newer manasci"), ("[]", "damaged"), ("{", "damaged")]
)
def test_a_marker_that_we_cannot_read_is_refused(root, marker, message):
    (root / MARKER).write_text(marker)
    with pytest.raises(InputError, match=message):
        find_workspace()


def test_missing_data_is_made_and_made_again_beside_its_truth(root):
    duels, scenario = lesson_data()
    assert len(duels) == 50_000
    assert scenario.mana == PUBLISHED.scenario.mana
    assert (root / "data" / "spoilers" / "truth.json").exists()

    log = (root / "data" / "duels.csv").read_bytes()
    for path in find_workspace().data_files:
        path.unlink()
    find_workspace().ensure_data()
    assert (root / "data" / "duels.csv").read_bytes() == log


def test_the_courses_log_is_known_however_it_was_saved(root, capsys):
    find_workspace().ensure_data()
    path = root / "data" / "duels.csv"
    path.write_bytes(path.read_bytes().replace(b",", b";").replace(b"\n", b"\r\n"))
    lesson_data()
    assert not capsys.readouterr().out


def test_data_of_another_seed_is_used_as_it_is_and_named(root, capsys):
    made = generate(root / "data", duels=300, seed=5)
    assert list(lesson_data()[0].winner) == list(made.winner)
    assert "not the course's log" in capsys.readouterr().out


def test_new_data_is_not_put_beside_the_truth_of_other_data(root):
    generate(root / "data", duels=300, seed=5)
    for path in find_workspace().data_files:
        path.unlink()
    with pytest.raises(InputError, match="belongs to other data"):
        lesson_data()


@pytest.mark.parametrize(
    ("present", "missing"), [("duels.csv", "scenario.json"), ("scenario.json", "duels.csv")]
)
def test_half_of_the_data_is_never_replaced(root, present, missing):
    (root / "data").mkdir()
    (root / "data" / present).write_text("mine")
    with pytest.raises(InputError, match=f"has {present} but no {missing}"):
        lesson_data()
    assert [path.read_text() for path in (root / "data").iterdir()] == ["mine"]


def test_a_variant_is_refused(root):
    generate(root / "data", duels=300, variant=3)
    with pytest.raises(InputError, match=r"published puzzle.*manasci solve"):
        lesson_data()


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        ("duels.csv", "Lava Levee", "Magma Moat", "other spells, such as 'Magma Moat'"),
        ("duels.csv", "fire,", "aether,", "other kinds of mana"),
        ("scenario.json", json.dumps("Solar Shield"), json.dumps("Lava Levee"), "another rival"),
    ],
)
def test_the_difference_from_the_published_puzzle_is_named(root, file, old, new, message):
    generate(root / "data", duels=300)
    path = root / "data" / file
    path.write_text(path.read_text().replace(old, new))
    with pytest.raises(InputError, match=message):
        lesson_data()


@pytest.mark.parametrize("twist", TWISTS)
@pytest.mark.parametrize(("duels", "spoilers"), [(60, True), (500, False)])
def test_a_twisted_log_is_refused_with_or_without_its_truth(root, twist, duels, spoilers):
    generate(root / "data", duels=duels, twist=twist, spoilers=spoilers)
    with pytest.raises(InputError, match=r"published puzzle.*other rules"):
        lesson_data()


def test_report_and_doctor_stop_on_a_twisted_log(root, cli):
    generate(root / "data", duels=500, twist="handicap")
    (root / "notebooks").mkdir(exist_ok=True)
    shutil.copy(next(shipped_notebooks().glob("08-*.ipynb")), root / "notebooks")
    run = cli("report")
    assert run.status == 2 and "other rules" in run.err
    data = list(check_workspace())[-1]
    assert data.status == "problem" and "other rules" in data.detail


def test_the_courses_data_is_not_put_beside_the_truth_of_a_twist(root):
    generate(root / "data", twist="larger")
    for path in find_workspace().data_files:
        path.unlink()
    with pytest.raises(InputError, match="belongs to other data"):
        lesson_data()


def test_a_slip_in_the_published_log_is_no_twist(root):
    log = generate(root / "data", duels=300)
    log.loc[5, "fire"] = 2400
    log.to_csv(root / "data" / "duels.csv", index=False)
    assert len(lesson_data()[0]) == 300
