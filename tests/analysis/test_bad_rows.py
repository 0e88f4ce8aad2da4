import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from manasci import InputError, generate, solve
from manasci.analysis import find_hidden_mana
from manasci.analysis._log.bad_rows import each_duel_once, find_bad_rows, least_total
from manasci.puzzle import PUBLISHED

ELEMENTS = list(PUBLISHED.recorded)
LOG = generate(duels=1000)


@pytest.mark.parametrize("variant", [None, 1, 2, 3])
@pytest.mark.parametrize("duels", [60, 5000])
def test_a_sound_log_has_no_bad_rows(variant, duels):
    log = generate(duels=duels, variant=variant)
    assert not find_bad_rows(log).findings
    assert not find_bad_rows(log.drop(columns=["duel_id", "day"])).findings


@given(st.integers(0, 999), st.sampled_from(ELEMENTS), st.integers(0, 900))
def test_no_single_cell_moves_the_floor_or_the_first_guess(row, element, value):
    slipped = LOG.copy()
    slipped.loc[row, element] = value
    changed = [row] * int(value != LOG.loc[row, element])
    assert list(np.flatnonzero(find_bad_rows(slipped).mask)) == changed
    assert least_total(slipped[ELEMENTS].to_numpy()) <= 145
    assert find_hidden_mana(slipped).total == find_hidden_mana(LOG).total


def test_a_wild_sum_is_named_without_days_and_when_a_whole_day_has_it():
    slipped = LOG.copy()
    slipped.loc[slipped["day"] == 3, "air"] = 300
    for log in (slipped, slipped.drop(columns="day")):
        bad = find_bad_rows(log)
        assert bad.mask.sum() == 20 and "row 40, where air is 300" in bad.findings[0]
        assert "and 10 more rows" in bad.findings[0]


def mirrored(log):
    slots = [*log.filter(like="_spell")]
    other = log.rename(columns=dict(zip(slots, slots[3:] + slots[:3], strict=True)))
    return other.assign(winner=log["winner"].map({"A": "B", "B": "A"}))


@pytest.mark.parametrize("again", [LOG, mirrored(LOG), LOG[:3], mirrored(LOG[100:400])])
def test_copies_count_once_by_their_ids_and_are_a_question_without_them(again):
    twice = pd.concat([LOG, again], ignore_index=True)
    once, note = each_duel_once(twice, None, "log")
    assert sorted(once["duel_id"]) == [*LOG["duel_id"]] and f"{len(again):,} rows" in note
    for log in (twice.assign(duel_id=twice.index), twice.drop(columns="duel_id").sample(frac=1)):
        if len(again) > 3:
            with pytest.raises(InputError, match="--repeats once"):
                solve(log, PUBLISHED.scenario)
            assert len(each_duel_once(log, "once", "log")[0]) == len(LOG)
        assert len(each_duel_once(log, "separate", "log")[0]) == len(log)


def test_real_rematches_are_no_copies():
    again = LOG.assign(duel_id=LOG["duel_id"] + 1000, winner=LOG["winner"].to_numpy()[::-1])
    assert not each_duel_once(pd.concat([LOG, again]), None, "log")[1]


def test_a_mistyped_spell_is_named():
    slipped = LOG.copy()
    row = (LOG["b_spell_2"] == "Flying Fireball").idxmax()
    slipped.loc[row, "b_spell_2"] = "Flying Firebal"
    with pytest.raises(InputError, match=f"'Flying Firebal' differs from .* in row {row}\\."):
        solve(slipped, PUBLISHED.scenario)


def test_a_gap_in_the_mana_is_refused():
    with pytest.raises(InputError, match="Row 7 has no strength for air"):
        find_hidden_mana(LOG.assign(air=LOG["air"].mask(LOG.index == 7)))


def test_a_high_day_among_three_is_no_slip():
    log = LOG[:60].copy()
    log[ELEMENTS] = np.repeat([[20] * 5, [20, 20, 20, 20, 21], [29] * 5], 20, axis=0)
    assert not find_bad_rows(log).findings


@pytest.mark.parametrize("size", [{}, {"duels": 60_000}])
def test_chance_repeats_in_a_long_log_are_no_copies(size):
    assert not each_duel_once(generate(**size), None, "log")[1]


def test_a_short_stretch_that_was_pasted_into_a_long_log_is_still_seen():
    log = generate(duels=20_000).drop(columns="duel_id")
    with pytest.raises(InputError, match=r"pasted in part\. 60 rows"):
        each_duel_once(pd.concat([log, log[500:560]], ignore_index=True), None, "log")


def test_skipping_is_not_offered_if_too_few_duels_would_be_left():
    with pytest.raises(InputError, match="other 30 duels are too few"):
        solve(pd.concat([LOG[:30], LOG[:30]]), PUBLISHED.scenario)
