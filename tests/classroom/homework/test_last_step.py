"""The homework's last cells, with the slips that a student makes in them."""

import json
import re
import sys
from dataclasses import replace

import nbformat
import numpy as np
import pandas as pd
import pytest
from IPython.core.interactiveshell import InteractiveShell

from manasci import InputError, read_duels, read_scenario
from manasci.analysis import Hypothesis, Lab

STORY = Hypothesis("difference", "weighted", "weighted")
KEPT = "Nothing was saved: hand-in.json still holds your earlier answer."


@pytest.fixture(scope="module")
def work(homework, students):
    """A notebook's variables, with a whole answer in them."""
    folder, book = homework / "students" / students[0].folder, students[0].world.book
    duels, scenario = read_duels(folder / "duels.csv"), read_scenario(folder / "scenario.json")
    lab = Lab(duels, book)
    fit = lab.fit(STORY)
    today = lab.forecast(fit, scenario)
    row = today.iloc[0]
    a, b, c = my_spells = list(row["spells"])
    my_chance, intervals = (row["low"], row["high"]), fit.intervals()
    forecasts = lab.predict(fit, pd.read_csv(folder / "unseen.csv"))
    cell = nbformat.read(folder / "homework.ipynb", 4).cells[-1].source
    return locals() | {"np": np, "replace": replace}


@pytest.fixture
def run(work, tmp_path, monkeypatch):
    """Run some code and then the last cell. Returns what the file holds, without its time."""
    monkeypatch.chdir(tmp_path)

    def run(code=""):
        exec(f"{code}\n{work['cell']}", dict(work))
        return json.loads((tmp_path / "hand-in.json").read_bytes()) | {"written": None}

    return run


@pytest.mark.parametrize(
    ("slip", "message"),
    [
        ("my_spells = [a[:-1], b, c]", "in `my_spells`. Did you mean '{a}'?"),
        ("my_spells = [a.split()[1], b, c]", "Did you mean '{a}'?"),
        ("my_spells = ['?', b, c]", "{a}"),
        ("my_spells = [a, a, c]", "`my_spells` has {a} more than once"),
        ("my_spells = [a + b, c]", "`my_spells` must be three names"),
        ("my_spells = None", "not `None`"),
        ("my_spells = ...", "not `...`"),
        ("my_spells = [1, 2, 3]", "`my_spells` must be three names"),
        ("my_spells = today.head(3)", "not 9: '{a}'"),
        ("my_chance = 0.7", "`my_chance` must be two numbers, (low, high), not `0.7`"),
        ("my_chance = '01'", "`my_chance` must be two numbers"),
        ("my_chance = (..., ...)", "not `(..., ...)`"),
        ("my_chance = (60, 70)", "`my_chance` must be from 0 to 1"),
        ("my_chance = ('60%', '70%')", "`my_chance` must be two numbers"),
        ("my_chance = (0.7, 0.05)", "`my_chance` must give its low end first"),
        ("my_chance = today", "not a table of 220 rows"),
        ("my_chance = (today.low, today.high)", "starting with 220 values"),
        ("intervals = ...", "Give `intervals` as fit.intervals() does"),
        ("intervals = fit", "not as a HypothesisFit"),
        ("intervals = fit.intervals", "not as a method"),
        ("intervals = today", "not as a table of 220 rows"),
        ("intervals = fit.estimates", '`intervals["total"]` must be two numbers'),
        ("intervals = {'health': 100}", '`intervals["health"]` must be two numbers'),
        ("intervals = {'helth': (1, 2)}", "'helth'. Did you mean 'health'?"),
        ("intervals = intervals.rename({'total': 'totl'})", "Did you mean 'total'?"),
        ("intervals = intervals.to_dict()", "only total, health, shared, opposed are marked"),
        ("book = ...", "`book` must be a Spellbook"),
        ("book = replace(book, spells=book.spells[1:])", "`book` lacks"),
        (
            "book = replace(book, spells=[replace(book.find(a), name=a + 'e'), book.find(b)])",
            "in `book`. Did you mean '{a}'?",
        ),
        ("forecasts = 100 * forecasts", "not a percentage"),
        ("forecasts = forecasts.shift()", "`forecasts` holds nan"),
        ("forecasts = forecasts.to_frame()[::-1]", "out of order"),
        ("forecasts = np.c_[1 - forecasts, forecasts]", "`forecasts` is 200 by 2 values"),
        ("forecasts = today", "as lab.predict(fit, unseen) does"),
    ],
)
def test_a_slip_is_named_and_the_earlier_answer_is_kept(run, work, tmp_path, slip, message):
    with pytest.raises(InputError, match=r"\nNothing was saved\.$"):
        run(slip)
    run()
    before = (tmp_path / "hand-in.json").read_bytes()
    with pytest.raises(InputError, match=re.escape(message.format(a=work["a"]))) as refusal:
        run(slip)
    assert str(refusal.value).splitlines()[1:] == [KEPT]
    assert (tmp_path / "hand-in.json").read_bytes() == before


@pytest.mark.parametrize(
    "form",
    [
        "my_spells = ', '.join(my_spells)",
        "my_spells = f'({a}, {b} and {c.lower()})'",
        "my_spells = [row.spells]",
        "my_spells = set(my_spells)",
        "my_spells = np.array(my_spells)",
        "my_spells = book.loadout(my_spells)",
        "my_spells = my_chance = row",
        "my_spells = my_chance = today.head(1)",
        "my_chance = set(my_chance)",
        "my_chance = np.array(my_chance)",
        "my_chance = row[['high', 'low']]",
        "intervals = intervals.reset_index()",
        "intervals = intervals.rename(str.title).to_dict('index')",
        "forecasts = forecasts.to_frame()",
    ],
)
def test_any_clear_form_gives_the_same_hand_in(run, capsys, form):
    usual, found = run(), run(form)
    assert capsys.readouterr().out.endswith(f"on a form: {', '.join(found['spells'])}\n")
    assert sorted(found.pop("spells")) == sorted(usual.pop("spells")) and found == usual


@pytest.mark.parametrize(
    ("code", "note"),
    [
        ("my_spells = []", "still holds your earlier answer"),
        ("my_chance = None", "the interval for `my_chance`"),
        ("intervals = {'total': (1, 2), 'hp': (1, 2)}", "`intervals` has 'hp', but only"),
        ("intervals = intervals.rename({'health': 'health_b'})", "the interval for health"),
        ("forecasts = forecasts > 0.5", "Give chances, not winners"),
    ],
)
def test_what_will_lose_marks_is_said(run, capsys, code, note):
    run()
    run(code)
    assert note in capsys.readouterr().out


def test_the_last_cell_alone_says_to_run_the_others(run, work, capsys):
    advice = "Run the cells above first. Then run this cell again."
    exec(work["cell"], {})
    assert capsys.readouterr().out.splitlines() == ["Nothing was saved.", advice]
    run()
    capsys.readouterr()
    exec(work["cell"], {})
    assert capsys.readouterr().out.splitlines() == [KEPT, advice]
    run("del book, forecasts")
    assert "Run the cells above first, to set `book`, `forecasts`." in capsys.readouterr().out


@pytest.mark.parametrize("content", [None, "damaged", "another puzzle's"])
def test_no_earlier_answer_is_spoken_of_without_one(run, work, tmp_path, capsys, content):
    if content == "another puzzle's":
        content = json.dumps(run() | {"puzzle": "0" * 16, "written": "2025-01-01T00:00:00+00:00"})
        capsys.readouterr()
    if content:
        (tmp_path / "hand-in.json").write_text(content, encoding="utf-8")
    exec(work["cell"], work | {"my_spells": []})
    assert capsys.readouterr().out.splitlines()[0] == "Nothing was saved."
    with pytest.raises(InputError, match=r"\nNothing was saved\.$"):
        run("my_chance = 0.7")


def test_a_notebook_fails_without_a_traceback(work, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])  # The shell replaces it.
    shell = InteractiveShell(user_ns=work | {"my_chance": 0.7})
    assert not shell.run_cell(work["cell"]).success
    assert capsys.readouterr().out.strip().splitlines() == [
        "InputError in line 4: `my_chance` must be two numbers, (low, high), not `0.7`.",
        "Nothing was saved.",
    ]


def test_the_forecast_is_readable_and_holds_plain_values(work):
    today, best = work["today"], ", ".join(work["my_spells"])
    with pd.option_context("display.max_colwidth", 20):
        for shown in (repr(today), today._repr_html_(), repr(today[:3]), repr(today.iloc[0])):
            assert best in shown and not re.search(r"\de-\d|\.\d{4}", shown)
            assert f"{today['win_probability'][0]:.3f}" in shown
        assert pd.get_option("display.max_colwidth") == 20
    assert pd.get_option("display.float_format") is None
    assert type(today["spells"][0]) is tuple and set(map(str, today.dtypes[1:])) == {"float64"}


def test_the_lab_takes_a_fit_to_its_own_log(work):
    duels, book, fit, scenario = (work[name] for name in ("duels", "book", "fit", "scenario"))
    again = Lab(duels, book)
    pd.testing.assert_frame_equal(again.forecast(fit, scenario), again.forecast(STORY, scenario))
    assert again.diagnose(fit) is again.diagnose(STORY)
    assert again.held_out(fit).equals(again.held_out(STORY))
    assert again.profile(fit, "total", [50]).equals(again.profile(STORY, "total", [50]))
    with pytest.raises(InputError, match="not the one for this lab's log"):
        Lab(duels[:400], book).forecast(fit, scenario)
