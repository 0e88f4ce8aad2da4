"""Every output is shown, or both the page and the command say that it was left out."""

import nbformat
import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_raw_cell

from manasci.puzzle import generate
from tests.reporting.test_cells import page, showing
from tests.workspaces import MARKER

PANELS = """
import ipywidgets as w
print("before")
panel = w.Output()
display(w.VBox([w.IntSlider(), panel]))
with panel:
    print("cleared")
    panel.clear_output()
    print("inside")
panel.append_stdout("appended")
print("after")
"""
INTERACT = "w.interact(lambda health=5: print('health is', health));"
ANIMATION = """
import matplotlib.pyplot as plt
from IPython.display import HTML
from matplotlib.animation import FuncAnimation
figure = plt.figure(figsize=(1, 1))
movie = FuncAnimation(figure, lambda frame: None, frames=2)
plt.close(figure)
HTML(movie.to_jshtml())
"""


def notices(soup):
    return [notice.text for notice in soup.select(".left-out")]


def test_the_page_and_the_command_say_the_same(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / MARKER).write_text('{"format": 1}')
    (tmp_path / "notebooks").mkdir()
    generate("data", duels=300)
    cells = [new_code_cell("unseen", metadata={"tags": ["widget"]})]
    cells += map(new_code_cell, (PANELS, INTERACT, ANIMATION))
    nbformat.write(new_notebook(cells=cells), "notebooks/20-mine.ipynb")
    run = cli("report", "--json")
    soup = BeautifulSoup((tmp_path / "reports/20-mine.html").read_text("utf-8"), "html.parser")
    printed = " ".join(block.text for block in soup.select(".stdout")).split()
    assert printed == ["before", "inside", "appended", "after", "health", "is", "5"]
    assert not soup.select("script, button, form")
    said = [f"20-mine, cell {n}. {text}" for n, text in zip((2, 3, 4), notices(soup), strict=True)]
    assert run.json["left_out"] == said and all(line in run.err for line in said)
    assert "IntSlider" in said[0] and "needs a script" in said[2]


@pytest.mark.parametrize(
    ("cell", "named"),
    [
        (showing({"application/vnd.plotly.v1+json": {}}), "plotly"),
        (showing({"application/vnd.vegalite.v5+json": {}, "text/plain": "<Chart>"}), "vegalite"),
        (showing({"application/javascript": "draw()", "text/plain": "<Script>"}), "javascript"),
        (showing({"application/pdf": "AAAA", "text/plain": "<Figure>"}), "pdf"),
        (showing({"application/vnd.jupyter.widget-view+json": {"model_id": "0"}}), "widget"),
        (showing({"text/html": "<div id=a></div><script>draw()</script>"}), "script"),
        (showing({"text/html": '<iframe src="https://example.org/v">'}), "example.org/v"),
        (showing({"text/html": '<video><source src="duel.mp4"></video>'}), "duel.mp4"),
        (showing({"text/html": '<svg><image href="far.png"/></svg>'}), "far.png"),
        (showing({"text/latex": r"$\unheard$"}), r"\unheard"),
        (new_markdown_cell("![A map](missing.png)"), "A map, missing.png"),
        (new_markdown_cell("Watch: <audio src='talk.mp3'></audio>"), "talk.mp3"),
        (new_markdown_cell(r"$\chance(A)$"), r"\chance"),
        (new_markdown_cell(r"$\newcommand{\n}[1][2]{#1}$"), "could not be read"),
        (new_markdown_cell(r"$\def\e{E}$ ${1 + \e \over 2}$"), "could not be read"),
        (new_markdown_cell("```mermaid\ngraph LR; A-->B\n```"), "Mermaid"),
        (new_raw_cell("Notes"), "raw cell"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_a_page_cannot_show_is_named(cell, named):
    soup = page(cell)
    (notice,) = notices(soup)
    assert named in notice and not soup.select("script, iframe, [src], [href]")


@pytest.mark.parametrize(
    ("data", "selector"),
    [
        ({"image/gif": "AAAA", "text/plain": "<Image>"}, "img[src^='data:image/gif']"),
        ({"image/png": "AAAA", "application/vnd.plotly.v1+json": {}}, "img"),
        ({"text/html": '<video><source src="data:video/mp4;base64,AAAA"></video>'}, "source"),
        ({"text/html": '<img src="beside.png">'}, "img[src^='data:image/png']"),
        ({"application/json": {"é": 1}, "text/plain": "<JSON>"}, "pre:-soup-contains('é')"),
    ],
)
def test_what_a_page_can_show_is_shown(tmp_path, data, selector):
    (tmp_path / "beside.png").write_bytes(b"picture")
    soup = page(showing(data), folder=tmp_path)
    assert soup.select(selector) and not notices(soup)


@pytest.mark.parametrize(
    ("definition", "use", "spelled_out"),
    [
        (r"\newcommand{\chance}{\operatorname{Pr}}", r"\chance(A)", r"\operatorname{Pr}(A)"),
        (r"\newcommand{\pow}[1]{P_{#1}}", r"\pow{a} + \pow b", "P_{a} + P_{b}"),
        (r"\def\set#1{\mathbb{#1}}", r"\set{R} \set{A}", r"\mathbb{R} \mathbb{A}"),
        (r"\newcommand\R{\mathbb{R}}", r"x \in \R^2", r"x \in \mathbb{R}^2"),
        (r"\newcommand*{\h}{\frac12}\def\f#1#2{#1 - \h #2}", r"\f{a}{b}", r"a - \frac12 b"),
        (r"\renewcommand{\vec}[1]{\mathbf{#1}}", r"\vec{x}", r"\mathbf{x}"),
        (r"\DeclareMathOperator*{\best}{best}", r"\best x", r"\operatorname{best} x"),
        (
            r"\newcommand{\e}{E}",
            r"\frac{\e}{\epsilon} \left( \e \right)",
            r"\frac{E}{\epsilon} \left( E \right)",
        ),
    ],
)
def test_a_macro_lasts_for_the_rest_of_its_page(definition, use, spelled_out):
    soup = page(new_markdown_cell(f"${definition}$"), new_markdown_cell(f"${use}$"))
    assert soup.text.strip() == page(new_markdown_cell(f"${spelled_out}$")).text.strip()
    assert not notices(soup)
    assert page(new_markdown_cell(f"${use}$")).text.strip() != soup.text.strip()
