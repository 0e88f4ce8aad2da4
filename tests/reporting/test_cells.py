import base64
from pathlib import Path

import pandas as pd
import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output, new_raw_cell

from manasci.reporting._cells import notebook_html


def page(*cells, hide_code=False, folder=Path()):
    html = notebook_html(new_notebook(cells=list(cells)), folder, hide_code=hide_code)
    return BeautifulSoup(html, "html.parser")


def showing(data, source="source_code", tags=(), **output):
    shown = new_output("display_data", data, **output)
    return new_code_cell(source, outputs=[shown], metadata={"tags": list(tags)})


def test_a_students_typed_answer_is_shown_as_text():
    soup = page(new_raw_cell('<b>"Fire"</b>', metadata={"tags": ["answer"]}))
    assert soup.text.strip() == '<b>"Fire"</b>'


def test_maths_becomes_mathml_in_prose_tables_and_outputs_but_not_in_code():
    soup = page(
        new_markdown_cell("$a_1 < b_1$, `$c$`, \\$5\n\n$$\n\\sum_t x^t\n$$\n\n|$d$|\n|-|\n|e|"),
        showing({"text/markdown": "So $p = 2$."}),
    )
    assert [math.text for math in soup.select("math")] == ["a1<b1", "∑txt", "d", "p=2"]
    assert soup.select("math")[1]["display"] == "block"
    assert "$c$" in soup.text and "$5" in soup.text


@pytest.mark.parametrize(
    ("source", "formulas", "text"),
    [
        (r"\$5 and \$6", [], "$5 and $6"),
        (r"\\$5 and \\$6", [], "$5 and $6"),
        (r"$x = \$5$ or \$6", ["x=$5"], "or $6"),
        ("$5\n\nand $6", [], "$5 and $6"),
        ("`$a` and `b$`, $c$", ["c"], "$a and b$,"),
        ("```\n$a$ \\$\n```\n\n    $b$ \\$", [], r"$a$ \$ $b$ \$"),
        ("*$a*b$ and $c*d$*", ["a*b", "c*d"], "and"),
        (r"\\(a\\) <b>&lt;i&gt; $b$</b> \\[c\\]", ["a", "b", "c"], "<i>"),
        (r"\begin{equation}a\end{equation}", ["a"], ""),
        ("$$\na\n- b\n$$", ["a−b"], ""),
    ],
)
def test_dollars_are_read_as_jupyter_reads_them(source, formulas, text):
    soup = page(new_markdown_cell(source))
    assert [math.extract().text.replace("∗", "*") for math in soup.select("math")] == formulas
    assert " ".join(soup.text.split()) == text


def test_a_bar_in_maths_does_not_split_a_tables_cell():
    soup = page(new_markdown_cell("|A|B|\n|-|-|\n|$P(a|b)$|$|x|$ \\| $\\|y\\|$|"))
    assert [cell.text for cell in soup.select("td")] == ["P(a|b)", "|x| | ‖y‖"]


def test_dollars_in_a_link_or_a_description_stay_as_typed():
    soup = page(new_markdown_cell("[a](https://example.org/$b$) ![$c$](data:image/png;base64,AA)"))
    assert (soup.a["href"], soup.img["alt"]) == ("https://example.org/$b$", "$c$")


def test_a_long_formula_is_cut_before_operators_and_loses_nothing():
    soup = page(new_markdown_cell(r"$$\text{leftover} = -\text{total} + (a + b)^2 - \text{more}$$"))
    assert [piece.text for piece in soup.select("math")] == [
        "leftover",
        "=−total",
        "+(a+b)2",
        "−more",
    ]


def test_a_projector_keeps_only_the_code_that_is_tagged_to_stay():
    kept = new_code_cell("def fight(): ...", metadata={"tags": ["show-code"]})
    assert page(kept, new_code_cell("other"), hide_code=True).text.strip() == "def fight(): ..."


def test_the_authors_own_checks_are_left_out():
    soup = page(
        new_code_cell("rate = 1"),
        showing({"text/plain": "verified"}, tags=["verify"]),
    )
    assert [block.text.strip() for block in soup.select("pre")] == ["rate = 1"]


def test_a_guess_is_boxed_and_unknown_tags_change_nothing():
    soup = page(
        new_markdown_cell("Guess.", metadata={"tags": ["guess"]}),
        new_markdown_cell("Solve.", metadata={"tags": ["problem", "exercise"]}),
        new_markdown_cell("Read.", metadata={"tags": ["reveal", "brand-new"]}),
    )
    assert [box["class"] for box in soup.select("div")] == [["guess"], ["exercise"], ["prose"]]


def test_a_projector_folds_the_result_of_a_guess():
    cells = (
        new_markdown_cell("Guess.", metadata={"tags": ["guess"]}),
        showing({"text/plain": "42"}),
        new_markdown_cell("So 42.", metadata={"tags": ["reveal"]}),
        new_markdown_cell("Next."),
        showing({"text/plain": "More."}),
    )
    soup = page(*cells, hide_code=True)
    assert soup.select_one("details:not([open])").extract().text.count("42") == 2
    assert soup.text.split() == ["Guess.", "Next.", "More."]
    assert page(*cells).details is None


def test_a_projector_folds_up_to_the_last_conclusion_before_the_next_heading():
    reveal = new_markdown_cell("So 42.", metadata={"tags": ["reveal"]})
    guess = new_markdown_cell("Guess.", metadata={"tags": ["guess"]})
    rest = [new_markdown_cell("Look."), showing({"text/plain": "42"}), reveal]
    soup = page(guess, *rest, new_markdown_cell("## Next"), reveal, hide_code=True)
    assert soup.details.extract().text.count("42") == 2
    assert soup.text.split() == ["Guess.", "Next", "So", "42."]


def test_a_guess_may_name_the_end_of_an_answer_that_passes_a_heading_and_a_solution():
    metadata = {"tags": ["guess"], "manasci": {"answer_ends": "last"}}
    soup = page(
        new_markdown_cell("Guess.", metadata=metadata),
        new_markdown_cell("## Ours"),
        showing({"text/plain": "42"}, tags=["solution"]),
        new_markdown_cell("So 42.", id="last"),
        new_markdown_cell("Next."),
        hide_code=True,
    )
    fold = soup.select_one("details.answer").extract()
    assert fold.h2.text == "Ours" and "42" in fold.select_one("details.solution").text
    assert soup.text.split() == ["Guess.", "Next."]


def test_a_plain_figure_takes_its_alt_text_from_its_cell():
    figure = showing({"image/png": "AAAA", "text/plain": "<Figure>"})
    figure.metadata["manasci"] = {"alt": "Bars"}
    assert page(figure).img["alt"] == "Bars"


def test_aligned_equations_become_rows():
    soup = page(new_markdown_cell(r"$$\begin{aligned} a &= b \\ c &= d \end{aligned}$$"))
    assert [row.text for row in soup.select("mtr")] == ["a=b", "c=d"]


def test_a_finding_is_shown_and_its_code_is_folded():
    finding = showing({"text/markdown": "It wins."}, tags=["finding"])
    soup = page(finding)
    assert "source_code" in soup.select_one("details:not([open])").extract().text
    assert soup.text.strip() == page(finding, hide_code=True).text.strip() == "It wins."


def test_bad_maths_is_shown_as_typed():
    assert page(new_markdown_cell("$x^$")).select_one(".bad-math").text == "x^"


def test_a_figure_keeps_its_alt_text():
    alt = 'Bars, "tall" <b>and</b> short'
    soup = page(showing({"image/png": "AAAA\n"}, metadata={"image/png": {"alt": alt}}))
    assert (soup.img["alt"], soup.img["src"]) == (alt, "data:image/png;base64,AAAA")


def test_code_and_printed_text_stay_text():
    printed = new_output("stream", text="\x1b[31m<b>red</b>\x1b[0m")
    soup = page(new_code_cell("'<b>'", outputs=[printed]), showing({"text/plain": "<b>"}))
    assert soup.b is None
    assert [block.text.strip() for block in soup.select("pre")][:2] == ["'<b>'", "<b>red</b>"]


@pytest.mark.parametrize("hide_code", [False, True])
def test_a_solution_is_folded_with_its_output_and_check(hide_code):
    hint = "Task\n\n<details><summary>Hint</summary>\n\nUse **this**.\n\n</details>"
    soup = page(
        new_markdown_cell(hint, metadata={"tags": ["exercise"]}),
        showing({"text/plain": "42"}, tags=["solution"]),
        showing({"text/plain": "Right. It is 42."}, tags=["check"]),
        new_markdown_cell("Afterwards"),
        hide_code=hide_code,
    )
    assert ("source_code" in soup.text) != hide_code
    hint, solution = (fold.extract() for fold in soup.select("details:not([open])"))
    assert hint.strong.text == "this"
    assert solution.text.count("42") == 2 and "Right" not in solution.text
    assert soup.text.split() == ["Task", "Afterwards"]


def test_local_pictures_are_embedded_and_nothing_is_fetched(tmp_path):
    (tmp_path / "map.png").write_bytes(b"picture")
    soup = page(
        new_markdown_cell("![map](map.png) ![far](https://example.org/a.png) ![x](attachment:x)"),
        showing({"text/html": '<script src="a.js"></script><link href="a.css"><p>kept'}),
        folder=tmp_path,
    )
    (picture,) = soup.select("[src], [href]")
    assert picture["src"].endswith(base64.b64encode(b"picture").decode())
    assert "kept" in soup.text and "far" in soup.text


def test_a_picture_pasted_into_a_cell_is_embedded():
    pasted = {"my map.png": {"image/png": "AAAA"}}
    soup = page(new_markdown_cell('![A "map"](attachment:my%20map.png)', attachments=pasted))
    assert (soup.img["alt"], soup.img["src"]) == ('A "map"', "data:image/png;base64,AAAA")


def test_only_columns_of_numbers_are_set_to_the_right():
    table = pd.DataFrame({"spell": ["Mud", "Lava"], "rate": ["41.5%", "-3"]}, index=["a", "b"])
    soup = page(showing({"text/html": table.to_html()}))
    assert [cell.text for cell in soup.select(".number")] == ["rate", "41.5%", "-3"]
