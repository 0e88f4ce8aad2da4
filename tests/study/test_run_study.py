from dataclasses import replace

import pandas as pd
import pytest

from manasci import InputError
from manasci.puzzle import PUBLISHED, generate, ranking, score
from manasci.study import _methods, best_possible, run_study, storms

QUICK = ["naive", "features_with_book"]


def test_a_refused_log_is_recorded_and_the_study_goes_on(monkeypatch):
    calls, said = [], []

    def refuse(*args, **kwargs):
        calls.append(args)
        raise InputError("Too strange.")

    monkeypatch.setattr(_methods, "solve", refuse)
    methods = ["naive", "features", "mechanism"]
    table = run_study([200], [1, 2], methods, jobs=1, progress=said.append)
    assert table["refused"].tolist() == ["", "Too strange.", "Too strange."] * 2
    assert table["true"].notna().tolist() == [True, False, False] * 2
    assert len(calls) == 2 and "  mechanism refused this log: Too strange." in said


def test_a_study_resumes_from_its_parts(tmp_path, monkeypatch):
    whole = run_study([200], [1], QUICK, jobs=1)
    run_study([200], [1], ["features_with_book"], jobs=1, parts=tmp_path)
    monkeypatch.setattr(_methods, "fit_features", None)
    pd.testing.assert_frame_equal(run_study([200], [1], QUICK, jobs=1, parts=tmp_path), whole)

    (tmp_path / "200-1-naive.json").write_text("{", encoding="utf-8")
    with pytest.raises(InputError, match="not a row of a study"):
        run_study([200], [1], QUICK, jobs=1, parts=tmp_path)


def test_the_true_spellbook_reaches_only_the_method_that_is_named_for_it(monkeypatch):
    class Read:
        book = replace(PUBLISHED.book, spells=PUBLISHED.book.spells[::-1])

    monkeypatch.setattr(_methods, "solve", lambda *args, **kwargs: Read)
    monkeypatch.setattr(_methods, "fit_features", lambda log, book: book)
    attempt = _methods.Attempt(generate(duels=200), PUBLISHED)
    assert attempt.model("features") is Read.book
    assert attempt.model("features_with_book") is PUBLISHED.book


def test_storms_are_marked_as_the_puzzle_marks_any_day():
    row = run_study([200], [2], ["naive"], jobs=1).iloc[0]
    manas = [storm.mana for storm in storms().values()]
    picks = [score(row["spells"], mana=mana).win_probability for mana in manas]
    best = [ranking(mana=m).query("0 < attacks < 3")["win_probability"].max() for m in manas]
    assert row["storm_true"] == pytest.approx(sum(picks) / 6)
    assert best_possible()["storm_true"] == pytest.approx(sum(best) / 6)
