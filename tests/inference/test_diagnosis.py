import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import expit

from manasci.inference import diagnose
from manasci.inference._checking.regions import find_regions


def games(error, count=6_000, seed=0):
    """A model's chances, the results when it is off by `error(rows)`, and the rows."""
    random = np.random.default_rng(seed)
    rows = pd.DataFrame(random.uniform(0, 100, (count, 4)), columns=["heat", "wind", "age", "luck"])
    rows["map"] = random.choice(["<b>Marsh", "Plain", "Hill"], count)
    rows.index += 1_000
    odds = (rows["age"].to_numpy() - 50) / 30
    return expit(odds), random.random(count) < expit(odds + np.array(error(rows))), rows


def test_a_range_is_named_with_its_ends():
    predicted, won, rows = games(lambda rows: 1.5 * rows["heat"].between(40, 60))
    found = diagnose(predicted, won, rows)
    (region,) = found.regions.itertuples()
    name, _, _, low, _, high = region.where.split()
    assert (name, float(low), float(high)) == pytest.approx(("heat", 40, 60), abs=3)
    assert region.observed - region.predicted == pytest.approx(0.27, abs=0.05)
    assert f"Where {region.where}," in str(found)
    assert "Where column 0 is from" in str(diagnose(predicted, won, rows.iloc[:, :4].to_numpy()))


def test_two_columns_are_named_together_and_stay_text():
    found = diagnose(*games(lambda rows: -2.0 * (rows["wind"] > 70) * (rows["map"] == "<b>Marsh")))
    assert set(found.regions["columns"][0]) == {"wind", "map"}
    assert "wind is at least" in str(found) and "map is <b>Marsh" in str(found)
    assert "<b>" not in found._repr_html_() and "<table" in found._repr_html_()


@pytest.mark.parametrize("seed", range(3))
def test_every_region_errs_clearly_by_the_figures_that_it_shows(seed):
    def error(rows):
        return 1.5 * (rows["heat"] > 70) - 0.7 * (rows["wind"] > 50) * (rows["heat"] <= 70)

    regions = diagnose(*games(error, seed=seed)).regions
    gaps = (regions["observed"] - regions["predicted"]).abs()
    assert len(regions) and (gaps > 2 * 0.45 / np.sqrt(regions["rows"])).all()


def test_the_worst_rows_keep_their_labels():
    predicted, won, rows = games(lambda rows: np.ones(len(rows)))
    predicted[[7, 70]], won[[7, 70]] = (0.99, 0.001), (False, True)
    found = diagnose(predicted, won, rows)
    assert "most wrong are 1070, 1007, " in str(found)
    assert found.worst.loc[1007, "map"] == rows.loc[1007, "map"]
    assert list(diagnose(predicted, won).worst.index[:2]) == [70, 7]


def test_a_model_that_fits_is_not_searched(monkeypatch):
    monkeypatch.delattr("manasci.inference._checking.diagnosis.find_regions")
    found = diagnose(*games(lambda rows: np.zeros(len(rows))))
    assert found.fits and found.regions.empty and "wrong" not in str(found)


def test_awkward_columns_are_no_obstacle():
    predicted, won, rows = games(lambda rows: 1.5 * (rows["heat"] > 60), 2_000)
    rows = rows.assign(
        gaps=rows["wind"].where(rows["luck"] > 50).round().astype("Int64"),
        empty=np.nan,
        same=1,
        day=pd.date_range("2020-01-01", periods=2_000),
        flag=rows["luck"] > 50,
        kind=rows["map"].astype("category"),
        endless=np.where(rows["luck"] > 99, np.inf, rows["wind"]),
        predicted=rows["luck"],
    )
    assert diagnose(predicted, won, rows).regions["columns"][0] == ("heat",)


@settings(max_examples=15, deadline=None)
@given(st.integers(0, 10_000))
def test_what_only_the_searched_rows_show_is_never_reported(seed):
    predicted, won, rows = games(lambda rows: 3.0 * (rows["heat"] > 50), 1_000, seed)
    learning, variance = np.arange(1_000) % 2 == 0, predicted * (1 - predicted)
    assert len(find_regions(rows, predicted, 1.0 * won, variance, learning))
    assert find_regions(
        rows, predicted, np.where(learning, won, predicted), variance, learning
    ).empty
