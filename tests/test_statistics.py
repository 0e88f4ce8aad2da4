import numpy as np
import pytest
import statsmodels.api as sm
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from manasci._statistics import deal_folds, score_and_information, score_test


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
def test_the_score_test_matches_statsmodels(form):
    random = np.random.default_rng(0)
    columns = random.normal(size=(500, 3))
    won = 1.0 * (random.logistic(size=500) < 0.2 * columns[:, 0])
    peer = sm.GLM(won, columns, sm.families.Binomial()).score_test(np.zeros(3), k_constraints=3)
    # A column that is given twice adds no degree of freedom.
    terms = form(np.c_[columns, columns[:, 0]])
    found = score_test(*score_and_information(terms, won - 0.5, np.full(500, 0.25)))
    assert found == pytest.approx(peer[1])


@given(st.lists(st.integers(0, 30), min_size=1), st.integers(0, 9))
def test_folds_keep_each_group_whole_and_share_the_groups_evenly(labels, seed):
    groups = np.unique(labels, return_inverse=True)[1]
    pairs = set(zip(groups, deal_folds(groups, np.random.default_rng(seed)), strict=True))
    assert len(pairs) == groups.max() + 1
    assert np.ptp(np.bincount([fold for _, fold in pairs], minlength=5)) <= 1
