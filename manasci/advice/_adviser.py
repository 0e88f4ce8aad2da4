"""One fit of a log, which then answers any number of questions."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from os import PathLike
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from manasci._errors import InputError
from manasci._numbers import Array, is_number
from manasci._progress import Progress, reporter
from manasci.advice._telling import cautions as _cautions, notes as _notes
from manasci.advice._telling.advice import Advice
from manasci.advice._asking.coming_game import blocks_of, listed_games
from manasci.advice._fitting.preparation import Evidence
from manasci.advice._explaining.explanation import Explanation, explain, held_out_replay, plain_fit
from manasci.advice._answering.forecaster import Forecaster
from manasci.advice._telling.headline import can_swap, headline
from manasci.advice._explaining.importance import permutation_importance
from manasci.advice._menu import choose_estimators, read_models
from manasci.advice._asking.question import Given, Members, Question, mentions, read_given
from manasci.advice._answering.shortlist import allowed, shortlist
from manasci.advice._fitting.selection import Selection, form
from manasci.blackbox import interruptible, limited, thread_count
from manasci.inference import Fit
from manasci.records import GameLog, Options, read_games

Source: TypeAlias = str | PathLike[str] | pd.DataFrame
_LONGEST_LIST, _MOST_TIES = 1_000, 10
_MOST_OPTIONS = 100_000


class Adviser:
    """Compares models of a game once, and then answers any number of questions.

    Nothing is fitted until an answer needs it, so a mistake in the first question costs no time.
    A question that names a column for the first time vouches for it, and the log is fitted again.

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
        progress: True to report each step on standard error, or a function to call with it.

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
        progress: Progress | None = None,
    ) -> None:
        if not 0 <= seed < 2**31:
            raise InputError(f"--seed must be from 0 to {2**31 - 1}, not {seed}.")
        if time_limit is not None and not (is_number(time_limit) and time_limit > 0):
            raise InputError(f"time_limit must be a number of seconds, not {time_limit!r:.40}.")
        self._wanted, self._time_limit = read_models(models), time_limit
        self._seed, self._threads = seed, thread_count(threads)
        self._say = reporter(progress or False)
        self.log = log if isinstance(log, GameLog) else read_games(log)
        self._say(f"Read {len(self.log):,} games of {' against '.join(self.log.labels)}")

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

    @cached_property
    def explanation(self) -> Explanation:
        """What was learned about the game."""
        with limited(self._threads):
            return explain(self._evidence, self._selection, self._plain, self._replay)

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
        if not 1 <= top <= _LONGEST_LIST:
            raise InputError(f"--top must be from 1 to {_LONGEST_LIST:,}, not {top}.")
        if against is None and only is not None:
            raise InputError("--only limits the search for a line-up, so it needs --against.")
        listed = None if isinstance(options, Options) else options
        inputs = [self.log.path, options.path if isinstance(options, Options) else None]
        if (log := self.log.for_question(mentions(against, given, listed))) is not self.log:
            self.log = log
            options = options.cells if isinstance(options, Options) else options  # To renumber.
            for name, value in vars(Adviser).items():
                if isinstance(value, cached_property):
                    vars(self).pop(name, None)
        side, values = self.log.side(play_as), read_given(self.log, given)
        question = None
        if against is not None:
            question = Question.read(self.log, against, given, play_as, only)
            values = question.given
        if options is not None and not isinstance(options, Options):
            options = self.log.read_options(options)
            inputs.append(options.path)
        if options is not None and not 0 < len(options.games) <= _MOST_OPTIONS:
            raise InputError(f"--options needs from 1 to {_MOST_OPTIONS:,} games.")

        with limited(self._threads), interruptible():
            evidence = self._evidence
            if question:
                games, symmetric = evidence.matches.games, evidence.symmetry.holds
                rules, gone = allowed(self.log, games, question, symmetric)
            advice = self._overview(side, values, self._columns_supplied(question, options))
            if question:
                advice = self._with_lineups(advice, question, rules, gone, top)
            if options is not None:
                advice = self._with_options(advice, options, side, values)
        doubts = _cautions.on_the_answer(evidence, self._selection)
        return replace(
            advice,
            headline=list(dict.fromkeys(advice.headline)),
            checks=_notes.decisive(advice.notes) + doubts,
            warnings=list(dict.fromkeys(doubts + advice.warnings)),
            _inputs=inputs,
        )

    @cached_property
    def _evidence(self) -> Evidence:
        with limited(self._threads):
            return Evidence.gather(self.log, self._seed)

    @cached_property
    def _selection(self) -> Selection:
        with limited(self._threads), interruptible():
            entered = choose_estimators(self._wanted, self._evidence, self._threads)
            return Selection.make(self._evidence, *entered, self._time_limit, self._say)

    @cached_property
    def _plain(self) -> Fit | None:
        return plain_fit(self._evidence)

    @cached_property
    def _replay(self) -> Array:
        return held_out_replay(self._evidence, self._selection)

    @cached_property
    def _forecaster(self) -> Forecaster:
        return Forecaster(self._evidence, self._selection, self._plain, self._replay)

    @cached_property
    def _context(self) -> pd.DataFrame:
        return permutation_importance(self._evidence, self._selection)

    def _columns_supplied(self, question: Question | None, options: Options | None) -> set[str]:
        """The columns that need no averaging, since each line-up or listed game has its own."""
        log, features = self.log, (*self.log.traits, *self.log.context)
        if question is None:
            missing = {feature.name for feature in options.missing} if options else set()
            return {c for f in features if f.name not in missing for c, _ in blocks_of(f)}
        if log.member_traits is not None:
            return {column for feature in log.traits for column in feature.columns}
        if log.form == "attributes":
            return {feature.columns[question.side] for feature in log.traits}
        return set()

    def _overview(self, side: int, given: Given, supplied: set[str]) -> Advice:
        evidence, selection = self._evidence, self._selection
        context = self._context.copy()
        values = [given.get(column) for column in context.index]
        context.insert(0, "given", pd.Series(values, context.index, dtype=object))
        return Advice(
            lineups=pd.DataFrame(columns=["members", "win_probability", "low", "high"]),
            baseline_log_loss=selection.baseline,
            picks=pd.DataFrame(columns=["members"]),
            optimism=pd.DataFrame(columns=["promised", "second_opinion"]),
            context=context,
            found=_notes.facts(evidence, side),
            notes=_notes.on_the_log(evidence, side, context, supplied),
            warnings=_cautions.on_the_fit(evidence, selection),
            models=selection.table.copy(),
            best_model=selection.best,
            verdict=_notes.verdict(selection),
            skipped=dict(selection.skipped),
            explanation=self.explanation,
            fitted=self.fit.intervals(0.9) if form(self.fit) == "simulator" else None,
        )

    def _with_lineups(
        self, advice: Advice, question: Question, rules: Any, gone: list[str], top: int
    ) -> Advice:
        evidence, forecaster = self._evidence, self._forecaster
        self._say("Ranking line-ups")
        found = shortlist(self.log, question, rules, forecaster, top, self._seed)
        table = forecaster.table(found.games, question.side)
        table.loc[_cautions.far_from_the_log(evidence, found.games)[0], ["low", "high"]] = 0.0, 1.0
        optimism = forecaster.optimism(found.games, question.side)
        table.insert(0, "members", found.members)
        table["times_seen"] = found.times_seen
        table = table.sort_values("win_probability", ascending=False, kind="stable")
        leaders = table.index[:_MOST_TIES].to_numpy()
        first = leaders[:1]
        table.index = pd.RangeIndex(1, len(table) + 1, name="rank")

        advisers = list(dict.fromkeys([*self._selection.references, self.best_model]))
        luck = None if forecaster.simulates else optimism.loc[self.best_model]
        ranks = [1 if name == self.best_model else table[name].idxmax() for name in advisers]
        chances = table["win_probability"].to_numpy()[:_MOST_TIES]
        tied = table.head(_MOST_TIES)[forecaster.ties(found.games[leaders], question.side, chances)]
        other_seat, far = None, _cautions.far_from_the_log(evidence, found.games[first])[1]
        if not evidence.symmetry.holds and can_swap(self.log, game := found.games[first]):
            other_seat = forecaster.table(game.mirrored(), 1 - question.side).iloc[0]
        return replace(
            advice,
            headline=headline(evidence, question, tied, other_seat, far),
            lineups=table.head(top),
            picks=table.loc[ranks, ["members", *advisers]].set_axis(advisers),
            optimism=optimism,
            found=advice.found | _notes.search_facts(evidence, question, found),
            notes=advice.notes + _notes.on_the_search(question, found, gone),
            warnings=far
            + _cautions.on_the_search(evidence, question, found, luck)
            + _cautions.on_the_pick(evidence, found.lineups[first[0]])
            + advice.warnings
            + _cautions.on_the_games(evidence, found.games[first]),
        )

    def _with_options(self, advice: Advice, options: Options, side: int, given: Given) -> Advice:
        self._say(f"Scoring {len(options.games):,} listed games")
        games = listed_games(self.log, options, given)
        table = self._forecaster.table(games, side)
        is_far, far = _cautions.far_from_the_log(self._evidence, games)
        table.loc[is_far, ["low", "high"]] = 0.0, 1.0
        warnings = far + advice.warnings + _cautions.on_the_games(self._evidence, games)
        apart = _cautions.across_groups(self._evidence, games)
        if apart.any():
            table.loc[apart] = np.nan
            table.loc[apart, ["low", "high"]] = [0.0, 1.0]
            warnings.append(
                f"No chance is given for {apart.sum():,} of the listed games, whose sides come "
                "from groups that never meet in the log."
            )
        found = advice.found | {"options_for": self.log.labels[side]}
        cells = options.cells.reset_index(drop=True)
        return replace(
            advice,
            options=table,
            option_cells=cells,
            found=found,
            warnings=warnings,
            headline=advice.headline + far,
        )
