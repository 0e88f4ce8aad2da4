"""The methods that the study compares, and what each one is given."""

from functools import cached_property

import numpy as np
import pandas as pd
from sklearn.model_selection import GridSearchCV, PredefinedSplit

from manasci._errors import InputError
from manasci._progress import Progress
from manasci.analysis import (
    DuelModel,
    Hypothesis,
    Lab,
    Solution,
    find_hidden_mana,
    fit_black_box,
    fit_curves,
    fit_features,
    fit_set_network,
    mechanism_model,
    naive_pick,
    solve,
)
from manasci.blackbox import Boosted, Logistic, Network, plain_trees
from manasci.puzzle import World
from manasci.records import A_SLOTS, B_SLOTS, element_columns
from manasci.study._lesson_3 import fit_lesson_3_features

# What the lessons, the figures and the manual call each method.
NAMES = {
    "naive": "naive pick",
    "trees": "tuned trees",
    "raw": "raw network",
    "logistic": "logistic with pairs",
    "boosted": "stacked trees",
    "network": "mirrored network",
    "set_network": "set network",
    "set_network_with_book": "set network, true chart",
    "lesson_3_features": "lesson 3's features",
    "features": "hindsight features",
    "features_with_book": "hindsight features, true chart",
    "wrong_mechanism": "wrong mechanism",
    "curves": "curves",
    "mechanism": "right mechanism",
}
METHODS = tuple(NAMES)
# The model that lesson 5 starts from: the right dice, but mages who choose their spells at random.
WRONG_RULES = Hypothesis("difference", "uniform", "uniform")
_TREE_SETTINGS = {"n_estimators": [30, 100, 300], "reg_lambda": [10, 100], "learning_rate": [0.3]}

Pick = tuple[tuple[str, ...], float]  # The spells, and the win rate predicted for them.


class Attempt:
    """Every method's attempt on one log. Each is fitted once, when it is first asked for.

    No method sees the world's rules. They get today's scenario and the list of loadouts that have
    both kinds of spell, and only those named `with_book` also get the true spellbook.
    """

    def __init__(self, log: pd.DataFrame, world: World, progress: Progress = False) -> None:
        self._log, self._progress = log, progress
        self._scenario, self._true_book = world.scenario, world.book
        self._loadouts = world.book.loadouts(mixed_only=True)
        self._models: dict[str, DuelModel] = {}

    @property
    def solution(self) -> Solution:
        if isinstance(self._solved, InputError):
            raise self._solved
        return self._solved

    def pick(self, method: str) -> Pick:
        """The method's pick for today."""
        if method == "naive":
            return naive_pick(self._log)
        if method == "mechanism":
            return self.solution.recommendation, self.solution.win_probability
        rates = self.model(method).win_rates(self._scenario, self._loadouts)
        return self._loadouts[rates.argmax()], float(rates.max())

    def model(self, method: str) -> DuelModel:
        """The fitted model of any method but `naive`."""
        if method not in self._models:
            self._models[method] = self._fit(method)
        return self._models[method]

    @cached_property
    def _solved(self) -> Solution | InputError:
        """What `solve` gives, or its refusal. Either is remembered, since four methods need it."""
        try:
            return solve(self._log, self._scenario, progress=self._progress)
        except InputError as refusal:
            return refusal

    def _fit(self, method: str) -> DuelModel:
        log = self._log
        if method == "trees":
            return _fit_plain_trees(log)
        if method in ("raw", "network"):
            return fit_black_box(Network(mirrored=method == "network"), log)
        if method in ("logistic", "boosted"):
            box = Logistic() if method == "logistic" else Boosted()
            return fit_black_box(box, log, find_hidden_mana(log))
        if method in ("set_network", "set_network_with_book"):
            given = self._true_book if method.endswith("with_book") else None
            return fit_set_network(log, given, progress=self._progress)
        if method == "lesson_3_features":
            return fit_lesson_3_features(log)
        if method == "features_with_book":
            return fit_features(log, self._true_book)
        # The last four share the spellbook that was read from this log, with any mistakes in it.
        book = self.solution.book
        if method == "features":
            return fit_features(log, book)
        fit = self.solution.fit
        if method == "wrong_mechanism":
            fit = Lab(log, book).fit(WRONG_RULES)
        elif method == "curves":
            fit = fit_curves(Lab(log, book), progress=self._progress).fit
        return mechanism_model(book, fit.rules, fit.estimates["total"])


def _fit_plain_trees(log: pd.DataFrame) -> DuelModel:
    """Trees on the raw columns, tuned by a small search on the last fifth of the days."""
    spells, elements = sorted(set(log[[*A_SLOTS, *B_SLOTS]].stack())), element_columns(log)

    def inputs(rows: pd.DataFrame) -> pd.DataFrame:
        flags = {
            f"{side}{place}": rows[slots].isin([spell]).any(axis=1)
            for side, slots in (("a", A_SLOTS), ("b", B_SLOTS))
            for place, spell in enumerate(spells)
        }
        return pd.DataFrame(flags | {element: rows[element] for element in elements})

    split = PredefinedSplit(np.where(log["day"].rank(method="dense", pct=True) > 0.8, 0, -1))
    search = GridSearchCV(plain_trees(), _TREE_SETTINGS, scoring="neg_log_loss", cv=split)
    model = search.fit(inputs(log), log["winner"] == "A")
    return DuelModel(lambda rows: model.predict_proba(inputs(rows))[:, 1])
