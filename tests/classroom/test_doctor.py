import tomllib
from importlib import metadata

import pytest
from packaging.requirements import Requirement

from manasci.classroom._setup import doctor as _doctor
from manasci.puzzle import generate
from tests.workspaces import MARKER


def examine_packages(monkeypatch, requirements, fault=None):
    def import_module(name):
        if fault:
            raise fault

    monkeypatch.setattr(metadata, "requires", lambda name: requirements)
    monkeypatch.setattr(_doctor, "import_module", import_module)
    name = Requirement(requirements[0]).name
    findings = {found.name.lower(): found for found in _doctor.check_packages()}
    return findings.get(name, findings["packages"])


def test_a_package_that_does_not_load_is_a_problem_with_a_command(monkeypatch):
    found = examine_packages(monkeypatch, ["scipy>=1.13"], ImportError("DLL load failed"))
    assert (found.name, found.status) == ("scipy", "problem")
    assert "DLL load failed" in found.detail
    assert "pip install" in found.fix and "scipy>=1.13" in found.fix


@pytest.mark.parametrize(
    ("name", "version"),
    [
        ("nbconvert", "7.16.4"),
        ("beautifulsoup4", "4.12.3"),
        ("jinja2", "3.1.1"),
        ("lightgbm", "3.3.5"),
    ],
)
def test_a_version_below_our_bounds_is_a_problem(monkeypatch, request, name, version):
    project = tomllib.loads((request.config.rootpath / "pyproject.toml").read_text("utf-8"))
    declared = [line for line in project["project"]["dependencies"] if line.startswith(name)]
    monkeypatch.setattr(metadata, "version", lambda name: version)
    found = examine_packages(monkeypatch, declared)
    assert found.status == "problem" and f"{version} is not " in found.detail


def test_an_old_package_that_does_not_load_is_called_old(monkeypatch):
    found = examine_packages(monkeypatch, ["scipy>=999"], ImportError("no attribute"))
    assert found.status == "problem" and "is not >=999" in found.detail


def test_the_fix_for_a_package_with_two_bounds_keeps_both(monkeypatch):
    found = examine_packages(monkeypatch, ["scipy>=0.1", "scipy<0.2"])
    assert ">=0.1" in found.fix and "<0.2" in found.fix


def test_a_package_for_other_computers_is_not_missed(monkeypatch):
    found = examine_packages(monkeypatch, ["pyarrow; sys_platform == 'none'"], ImportError())
    assert found.status == "ok"


@pytest.mark.parametrize(
    ("system", "fix"), [("Darwin", "brew install libomp"), ("Linux", "libgomp"), ("Windows", "C++")]
)
def test_lightgbm_without_openmp_is_only_a_note(monkeypatch, system, fix):
    monkeypatch.setattr(_doctor.platform, "system", lambda: system)
    found = examine_packages(monkeypatch, ["lightgbm"], OSError("cannot open shared object"))
    assert found.status == "note" and "scikit-learn" in found.detail
    assert fix in found.fix


def test_nobody_is_told_to_install_a_lightgbm_that_does_not_exist(monkeypatch):
    found = examine_packages(monkeypatch, ["lightgbm; sys_platform == 'none'"], ImportError())
    assert found.status == "note" and "install" not in found.fix


def test_a_kernel_that_does_not_start_is_a_problem(tmp_path, monkeypatch):
    (tmp_path / "ipykernel_launcher.py").write_text("raise SystemExit('zmq is broken')")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    found = _doctor.check_kernel()
    assert found.status == "problem" and "zmq is broken" in found.detail


def test_a_homework_folder_needs_no_workspace(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "homework.ipynb").touch()
    assert [(found.status, found.fix) for found in _doctor.check_workspace()] == [("ok", None)]


def test_workspace_and_data(tmp_path, monkeypatch):
    def findings():
        return {finding.name: finding for finding in _doctor.check_workspace()}

    monkeypatch.chdir(tmp_path)
    assert findings()["workspace"].status == "note"
    (tmp_path / MARKER).write_text('{"format": 1}')
    assert findings()["data"].status == "note"
    assert "manasci init" in findings()["lessons"].fix
    generate(tmp_path / "data", duels=300)
    assert findings()["data"].detail.startswith("300 duels")
    assert findings()["data"].status == "note" and "notebook 0" in findings()["data"].detail
    (tmp_path / "data" / "duels.csv").write_text("nonsense")
    assert findings()["data"].status == "problem"
    assert "made again" in findings()["data"].fix
