"""`solve` is never surer than the log allows, and says what it assumes and what it found."""

import copy
from dataclasses import replace

import pandas as pd
import pytest
from bs4 import BeautifulSoup

from manasci import InputError, solve
from manasci._text import ASSUMPTION
from manasci.analysis._solve.doubts import _about_the_fit
from manasci.analysis._solve.today import unlike_the_log
from manasci.puzzle import PUBLISHED, generate, score
from manasci.records import Scenario
from tests.few_days import log_of_days
from tests.reporting.conftest import browser_path, chromium  # noqa: F401

TODAY = PUBLISHED.scenario
LOG = generate(duels=600)


def scaled(factor):
    return Scenario(
        {name: round(factor * value, 2) for name, value in TODAY.mana.items()}, TODAY.rival
    )


def kinds(solution):
    return [doubt.kind for doubt in solution.doubts]


@pytest.fixture(scope="module")
def solution():
    return solve(LOG, TODAY)


@pytest.mark.parametrize(("days", "message"), [(1, "one day"), (2, "2 different"), (5, "5 diff")])
def test_too_few_days_are_refused_whatever_the_day_column_says(days, message):
    log = log_of_days(PUBLISHED, days, 900, seed=1)
    for each in log, log.drop(columns="day"), log.assign(day=range(len(log))):
        with pytest.raises(InputError, match=f"only {message}.* It takes 6 days"):
            solve(each, TODAY)


def test_stray_duels_do_not_pass_for_days():
    two_days, strays = log_of_days(PUBLISHED, 2, 900, seed=1), LOG[::20]
    with pytest.raises(InputError, match=r"12 different days .* count as only 3"):
        solve(pd.concat([two_days, strays[:10]]).drop(columns="day"), TODAY, repeats="separate")
    for log in pd.concat([strays, LOG[1::20]]), pd.concat([two_days, LOG]):
        assert "few_days" not in kinds(solve(log.drop(columns="day"), TODAY, repeats="separate"))


@pytest.mark.slow
def test_few_days_are_said_first_and_widen_the_interval(monkeypatch):
    log = log_of_days(PUBLISHED, 6, 900, seed=1)
    found = solve(log, TODAY)
    assert str(found).startswith("WARNING: The log has only 6 different days")
    low, high = found.to_dict()["win_probability_interval"]
    assert 0 < low < score(found.recommendation).win_probability < high < 1
    monkeypatch.setattr(
        "manasci.analysis._solve.given.duels_by_day", lambda log: log["day"].value_counts()
    )
    by_duels = solve(log, TODAY).loadouts.iloc[0]
    assert high - low > 1.4 * (by_duels["high"] - by_duels["low"])


def test_mana_in_percentages_is_said_first_and_gets_no_figure():
    found = solve(LOG, scaled(100 / 150))
    warning, answer, *_ = str(found).split("\n\n")
    assert warning.startswith("WARNING: Today's mana is far outside the log. It adds up to 88.")
    assert kinds(found)[0] == "far_outside" and found.far_outside[0].startswith("It adds up to")
    assert "best guess" in answer and "%" not in answer
    assert found.to_dict()["win_probability_interval"] == [0, 1]
    assert len(found.to_dict()["runners_up"]) == 219


def test_an_element_far_outside_is_named_and_real_days_are_seldom_called_so():
    (sentence,) = unlike_the_log(Scenario(TODAY.mana | {"air": 120}, ()), LOG, has_hidden=True)
    assert sentence.startswith("'air' is 120")
    assert not unlike_the_log(scaled(0.5), LOG, has_hidden=False)
    days = generate(duels=4000, seed=1)[::20][list(TODAY.mana)].to_dict("records")
    assert sum(bool(unlike_the_log(Scenario(d, ()), LOG, has_hidden=True)) for d in days) < 10


def test_mana_that_leaves_the_hidden_element_negative_is_refused():
    with pytest.raises(InputError, match=r"adds up to 158, .* at most 15\d"):
        solve(LOG, Scenario(TODAY.mana | {"fire": 49}, TODAY.rival))


def test_an_ordinary_answer_comes_first_and_says_what_it_assumes(solution):
    assert str(solution).startswith("Bring ") and str(solution).count(ASSUMPTION) == 1
    answer = solution.to_dict()
    assert (answer["days"], answer["far_outside"], answer["assumption"]) == (30, [], ASSUMPTION)


def test_an_unused_total_takes_no_other_warning_with_it(solution, monkeypatch):
    def warnings_of(**changes):
        return [doubt.sentence for doubt in _about_the_fit(None, replace(solution, **changes))]

    fit = copy.copy(solution.fit)
    fit.at_limit = ("total",)
    monkeypatch.setattr(type(fit), "undetermined", ("total", "shared", "total_bonus"))
    assert any(text.startswith("total ended") for text in warnings_of(fit=fit))
    spells = tuple(spell for spell in solution.book.spells if "hidden" not in spell.elements)
    warnings = warnings_of(fit=fit, book=replace(solution.book, spells=spells))
    assert "The log leaves shared, total_bonus undetermined." in warnings
    assert not any(text.startswith("total ended") for text in warnings)


def test_the_page_tells_the_rules_that_were_fitted(solution, tmp_path):
    solution.write_report(path := tmp_path / "page.html")
    page = BeautifulSoup(path.read_text("utf-8"), "html.parser")
    _, counters, blow = (step.text for step in page.select("ol li"))
    assert f"×{round(solution.fit.estimates['opposed'], 2):g} if it opposes" in counters
    assert "a die with as many sides" in blow and "Light/Hidden" in page.text
    assert page.select_one(".answer").text.startswith("Bring ") and ASSUMPTION in page.text


def test_nothing_on_the_page_needs_scrolling_sideways_on_a_phone(solution, tmp_path, chromium):  # noqa: F811
    solution.write_report(path := tmp_path / "page.html")
    tab = chromium.new_page(viewport={"width": 390, "height": 700})
    tab.goto(path.as_uri())
    assert (
        tab.evaluate("Math.max(...[...document.querySelectorAll('*')].map(e => e.scrollWidth))")
        <= 390
    )
