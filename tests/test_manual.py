"""The manual's examples run, and the package's own help is complete."""

import importlib
import inspect
import pkgutil
import re
from pathlib import Path

import pytest

import manasci

ROOT = Path(__file__).parents[1]
PUBLIC_MODULES = ["manasci"] + [
    module.name
    for module in pkgutil.walk_packages(manasci.__path__, "manasci.")
    if "._" not in module.name
]


@pytest.mark.slow
def test_the_page_on_your_own_game_runs():
    page = (ROOT / "docs" / "own-game.md").read_text(encoding="utf-8")
    names = {}
    for block in re.findall(r"```python\n(.*?)```", page, re.DOTALL):
        exec(block, names)
    assert names["result"].diagnose().fits


@pytest.mark.parametrize(
    "page", [*sorted(ROOT.glob("*.md")), *sorted(ROOT.glob("docs/*.md"))], ids=lambda p: p.name
)
def test_every_link_in_the_manual_leads_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        file = page.parent / target if target else page
        assert file.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", file.read_text("utf-8").lower(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings], anchor


def test_the_workflow_runs_the_readmes_own_commands():
    block = re.search(r"```sh\n(.*?)```", (ROOT / "README.md").read_text("utf-8"), re.DOTALL)
    workflow = (ROOT / ".github" / "workflows" / "readme.yml").read_text("utf-8")
    assert re.findall(r"- run: (.*)", workflow) == block[1].splitlines()


def test_dir_shows_the_names_that_load_lazily():
    assert {"solve", "generate", "advise", "inference"} <= set(dir(manasci))
    assert {"Lab", "solve"} <= set(dir(manasci.analysis))


@pytest.mark.parametrize("name", PUBLIC_MODULES)
def test_every_public_function_and_class_names_its_arguments(name):
    module, lacking = importlib.import_module(name), []
    own = [n for n, value in vars(module).items() if getattr(value, "__module__", "") == name]
    for public in getattr(module, "__all__", [n for n in own if not n.startswith("_")]):
        value = getattr(module, public)
        if inspect.isfunction(value):
            arguments = inspect.signature(value).parameters
            text = inspect.getdoc(value) or ""
            if not text or any(not re.search(rf"\b{a}\b", text) for a in arguments):
                lacking.append(public)
        elif inspect.isclass(value) and not (value.__doc__ or "").removeprefix(f"{public}("):
            lacking.append(public)
    assert not lacking
