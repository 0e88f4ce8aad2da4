from pathlib import Path

import nbformat
import pytest

from manasci import puzzle
from manasci.classroom import assign, grade


@pytest.mark.filterwarnings("ignore::manasci.inference.FitWarning")
@pytest.mark.slow
def test_the_worked_solution_repairs_a_twist(tmp_path, monkeypatch, screened, write_sheet):
    monkeypatch.setattr(puzzle, "screened_world", lambda secret, twist: screened(2, "handicap"))
    monkeypatch.setattr("secrets.randbits", lambda bits: 1)
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    made = assign(
        write_sheet(tmp_path / "a.csv", [["name"], ["S"]]), tmp_path, duels=2500, twist=True
    )
    notebook = nbformat.read(made.instructor / "solution.ipynb", 4)
    nbformat.validate(notebook)
    names = {}
    for cell in notebook.cells:
        if cell.cell_type == "code":
            exec(cell.source.replace("duels=50_000", "duels=20"), names)
        if cell.id == "puzzle":
            assert (names["folder"] / "unseen.csv").is_file()
            names["folder"] = made["S"]
    assert not names["table"].attrs["fits"]
    assert names["best"].health_b == "fit"
    assert grade(Path(names["path"]), key=tmp_path)["mark"][0] > 80
