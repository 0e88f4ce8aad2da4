"""One fit of a log, which then answers any number of questions."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import Any, TypeVar

import pandas as pd

from manasci._errors import InputError
from manasci._numbers import is_number
from manasci._progress import Progress, reporter
from manasci.advice._answering.figures import rank_lineups, score_options
from manasci.advice._answering.forecaster import Forecaster
from manasci.advice._answering.shortlist import shortlist, what_is_allowed
from manasci.advice._asking.question import Members
from manasci.advice._asking.request import Source, read_request
from manasci.advice._explaining.explanation import Explanation
from manasci.advice._explaining.review import review_models
from manasci.advice._fitting.menu import read_models
from manasci.advice._fitting.preparation import prepare
from manasci.advice._fitting.selection import Selection, Settings, select_model
from manasci.advice._telling.advice import Advice
from manasci.advice._telling.assembly import put_into_words
from manasci.advice._telling.results import Results
from manasci.blackbox import interruptible, limited, thread_count
from manasci.records import GameLog, Options, read_games

T = TypeVar("T")


class Adviser:
    """Compares models of a game once, and then answers any number of questions.

    Nothing is fitted until an answer needs it, so a mistake in the first question costs no time.

    No question changes the adviser, or the answer to a later question. One that names a column
    which `log` left out is answered from a second fit, which uses that column. That fit then
    serves every question that names the same columns.

    Args:
        log: A file or DataFrame of past games. To say how it should be read, pass the result of
            `manasci.records.read_games` instead.
        models: The models to compare; by default, the whole `MENU`. Each is a name from the menu,
            a `manasci.inference.Model` whose rows are `Matches`, or a function that makes such
            a model from the log's `Layout`. It may be a simulator.
        time_limit: The most seconds for each simulator's search. A fit that is cut short is
            named in the warnings, and its intervals rule nothing out.
        seed: Fixes the tuning, the starts and the search.
        threads: The most threads for the trees. By default, up to four.
        progress: True to report each step on standard error, or a function to call with it. By
            default the steps are reported only in a notebook.

    >>> games = pd.DataFrame(
    ...     [("Ant", "Bee", "Bee"), ("Bee", "Cat", "Cat"), ("Cat", "Ant", "Cat")] * 30,
    ...     columns=["Red", "Blue", "Winner"],
    ... )
    >>> adviser = Adviser(read_games(games, repeats="separate"), models=["strength"])
    >>> adviser.advise("Ant").lineups.loc[1, "members"]
    ('Cat',)
    """

    def __init__(
        self,
        log: Source | GameLog,
        *,
        models: str | Sequence[Any] | None = None,
        time_limit: float | None = None,
        seed: int = 0,
        threads: int | None = None,
        progress: Progress = None,
    ) -> None:
        if not 0 <= seed < 2**31:
            raise InputError(f"--seed must be from 0 to {2**31 - 1}, not {seed}.")
        if time_limit is not None and not (is_number(time_limit) and time_limit > 0):
            raise InputError(f"time_limit must be a number of seconds, not {time_limit!r:.40}.")
        say = reporter(progress)
        self._settings = Settings(read_models(models), time_limit, thread_count(threads), say)
        self._seed = seed
        self._results: dict[Hashable, Any] = {}
        self.log = log if isinstance(log, GameLog) else read_games(log)
        say(f"Read {len(self.log):,} games of {' against '.join(self.log.labels)}")

    @property
    def models(self) -> pd.DataFrame:
        """The ranking of the models, as in `Advice.models`."""
        return self._selection.table

    @property
    def best_model(self) -> str:
        """The name of the simplest model that ties for the best held-out log-loss."""
        return self._selection.best

    @property
    def fit(self) -> Any:
        """The best model: a `manasci.inference.Fit` for a mechanism.

        It is fitted to every game, except that a simulator does not see the held-out ones.
        """
        return self._selection.final[self.best_model]

    @property
    def explanation(self) -> Explanation:
        """What was learned about the game."""
        prepared = self._once(self.log, prepare, self.log, self._seed)
        return self._once(self.log, review_models, prepared, self._selection).explanation

    def advise(
        self,
        against: Members | None = None,
        *,
        options: Source | Options | None = None,
        given: Mapping[str, object] | None = None,
        only: Members | None = None,
        play_as: str | None = None,
        top: int = 10,
    ) -> Advice:
        """Rank line-ups against an opponent, score listed games, or both.

        Args:
            against: The opponent: "A,B,C", a list of names, or a mapping from names to copies.
                A trait is written as "Level=5". With neither this nor `options`, the result only
                compares the models and explains the game.
            options: A file or DataFrame of games to score, in the log's own columns.
            given: Values of context or trait columns. The advice averages over the others.
            only: The members that may be brought, written like `against`.
            play_as: The side to advise. By default it is the first.
            top: How many line-ups to list.

        Returns:
            The advice, with the ranking of models and the explanation.

        Raises:
            InputError: If the question does not suit the log. It is checked before any fitting.
        """
        # 1. Check the question, and read any further column that it names.
        request = read_request(self.log, against, options, given, only, play_as, top)
        log, question, say = request.log, request.question, self._settings.say

        # 2. Split the log, test its seats and context, and learn which line-ups it allows.
        prepared = self._once(log, prepare, log, self._seed)
        allowed = what_is_allowed(prepared, question) if question else None

        # 3. Choose a model.
        selection = self._once(log, select_model, prepared, self._settings)

        # 4. Explain the game, and find what plain strengths miss.
        review = self._once(log, review_models, prepared, selection)

        # 5. Search for the best line-ups, and forecast them and any listed games.
        forecaster = self._once(log, Forecaster, prepared, selection, review)
        ranked = scored = None
        with limited(self._settings.threads), interruptible():
            if question and allowed:
                say("Ranking line-ups")
                found = shortlist(log, question, allowed, forecaster, top, self._seed)
                ranked = rank_lineups(found, question, prepared, forecaster)
            if request.options is not None:
                say(f"Scoring {len(request.options.games):,} listed games")
                scored = score_options(request, forecaster)

            # 6. Put it into words, with every reason for doubt.
            return put_into_words(Results(request, prepared, selection, review, ranked, scored))

    @property
    def _selection(self) -> Selection:
        prepared = self._once(self.log, prepare, self.log, self._seed)
        return self._once(self.log, select_model, prepared, self._settings)

    def _once(self, log: GameLog, step: Callable[..., T], *arguments: Any) -> T:
        """Run a step that does not depend on the question, unless it has been run for this log.

        Two readings of one file are the same log if they leave out the same columns.
        """
        key = step, tuple(log.left_out.items())
        if key not in self._results:
            with limited(self._settings.threads), interruptible():
                self._results[key] = step(*arguments)
        return self._results[key]
