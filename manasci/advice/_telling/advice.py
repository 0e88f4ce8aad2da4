"""The answer to one question."""

from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from manasci._doubts import Doubt, Level, sentences
from manasci._files import refuse_inputs, user_path, write_files
from manasci._numbers import is_number
from manasci._pages import Section, TextTable
from manasci.advice._display import as_html, as_text, lineup_text
from manasci.advice._explaining.explanation import Explanation
from manasci.advice._telling.report import page

_MOST_CELLS = 14
_MOST_PRINTED, _MOST_REPORTED = 50, 500  # Of the listed games, and of the fitted values.


@dataclass(frozen=True, repr=False)
class Advice:
    """What `advise` found. A chance is for a game that has a winner.

    Attributes:
        lineups: Best first: `members`, the best model's `win_probability` with its interval from
            `low` to `high`, a column for each model that was consulted, and the
            `times_seen` in the log, on either side. It is empty if no opponent was named.
        baseline_log_loss: On the held-out games, that of always forecasting side A's win rate.
        picks: For the best model, `logistic` and `boosted`: the `members` that it would bring,
            and their chance by each of them.
        optimism: For the same models, but not a simulator: what half of the log `promised` for
            its best line-up, and the other half's `second_opinion` of it.
        context: For each context column: its `given` value, the `log_loss_if_shuffled` that it
            adds, and whether it clearly `matters`.
        found: How the log was read, as plain data.
        doubts: Every note and warning. `notes`, `warnings` and `checks` give their sentences.
        models: A row for each model by name, best first: its `kind`, held-out `log_loss`, how far
            it is `behind` the leader with a `standard_error`, whether it `ties` the leader, and
            whether it was `dropped` early. If so, its figures come from a fit to fewer games.
        best_model: The name of the model that the advice comes from.
        verdict: Why that one, in words.
        skipped: For each model that was not fitted, the reason.
        explanation: What was learned about the game.
        options: The listed games in their own order, with the columns of `lineups` from
            `win_probability` on, or None if there were none.
        option_cells: The listed games' own cells, as text.
        headline: The pick in plain sentences, with its seat and any tie. If the question is far
            outside the log, it says so.
        fitted: If the best model is a simulator, each parameter's `estimate`, with a 90% interval
            from `low` to `high`. Otherwise None.
    """

    lineups: pd.DataFrame
    baseline_log_loss: float
    picks: pd.DataFrame
    optimism: pd.DataFrame
    context: pd.DataFrame
    found: dict[str, object]
    doubts: list[Doubt]
    models: pd.DataFrame
    best_model: str
    verdict: str
    skipped: dict[str, str]
    explanation: Explanation
    options: pd.DataFrame | None
    option_cells: pd.DataFrame | None
    headline: list[str]
    fitted: pd.DataFrame | None
    _inputs: list[Path | None] = field(compare=False)

    @property
    def notes(self) -> list[str]:
        """How the log was read and used, in sentences."""
        return sentences(self.doubts, Level.NOTE, Level.CHOICE)

    @property
    def warnings(self) -> list[str]:
        """What to be wary of, in sentences."""
        return list(dict.fromkeys(sentences(self.doubts, Level.WARNING, Level.SEVERE)))

    @property
    def checks(self) -> list[str]:
        """Those of the notes and warnings that could overturn the answer."""
        return sentences(self.doubts, Level.CHOICE, Level.SEVERE)

    def as_data(self) -> dict[str, Any]:
        """Convert to what `manasci advise --json` prints.

        Returns:
            Plain dictionaries, lists, text and numbers.
        """
        data: dict[str, Any] = {
            "best_model": self.best_model,
            "headline": self.headline,
            "checks": self.checks,
            "verdict": self.verdict,
            "models": _records(self.models.reset_index()),
            "skipped": self.skipped,
            "baseline_log_loss": self.baseline_log_loss,
            "lineups": _records(self.lineups),
            "picks": self.picks.to_dict("index"),
            "optimism": self.optimism.to_dict("index"),
            "context": self.context.to_dict("index"),
        }
        if self.options is not None and self.option_cells is not None:
            rows = zip(_records(self.options), _records(self.option_cells), strict=True)
            data["options"] = [figures | {"cells": cells} for figures, cells in rows]
        if self.fitted is not None:  # A choice may be any object.
            plain = self.fitted.map(lambda value: value if is_number(value) else str(value))
            data["fitted"] = _records(plain.reset_index())
        learned = self.explanation
        data["explanation"] = learned.sentences + learned.calibration_errors
        data["strengths"] = _records(learned.strengths.reset_index())
        data["groups"] = learned.counters.groups if learned.counters else []
        data["interactions"], data["roles"] = _records(learned.interactions), learned.roles
        return data | self.found | {"notes": self.notes, "warnings": self.warnings}

    def as_text(self, width: int = 200) -> str:
        """Convert to what `manasci advise` prints, which is also what `print` shows.

        Args:
            width: The most characters in a line of a table.

        Returns:
            The text.
        """
        return as_text(_sections(self, _MOST_PRINTED), width)

    def __repr__(self) -> str:
        return self.as_text()

    def _repr_html_(self) -> str:
        return as_html(_sections(self, _MOST_PRINTED))

    def write_report(self, path: str | PathLike[str], *, force: bool = False) -> None:
        """Write all of this as one web page that needs no network.

        Args:
            path: The file to write, usually ending in `.html`.
            force: Whether to replace a file that is already there, other than the log or options.

        Raises:
            InputError: If the file exists and `force` is not set, or cannot be written.
        """
        refuse_inputs([user_path(path)], self._inputs, "the report")
        sections = _sections(self, _MOST_REPORTED)
        text = page(sections, self.explanation, self.found, self.best_model, self.verdict)
        write_files({user_path(path): text}, force=force)


def _records(table: pd.DataFrame) -> list[dict[Any, Any]]:
    return table.astype(object).where(table.notna(), None).to_dict("records")


def _sections(advice: Advice, most: int) -> list[Section]:
    """The advice in parts: first the answer, then what it rests on. No sentence comes twice."""
    found = [
        Section("headline", "In short", advice.headline),
        Section("checks", "Check these first", advice.checks),
    ]
    if len(advice.lineups):
        title = f"The best line-ups, by {advice.best_model}"
        found.append(Section("lineups", title, _disagreements(advice), _lineups_table(advice)))
    if advice.options is not None:
        title = f"The listed games, with the chances for {advice.found['options_for']}"
        cut = f"These are the best {most} of {len(advice.options):,}. --json has them all."
        notes = [cut] if len(advice.options) > most else []
        found.append(Section("options", title, notes, _options_table(advice, most)))
    shown = advice.headline + advice.checks
    warnings, notes = (
        [text for text in texts if text not in shown] for texts in (advice.warnings, advice.notes)
    )
    found.append(Section("warnings", "Before you trust it", warnings))
    held_out = advice.found["held_out_games"]
    title = f"The models, by log-loss on the last {held_out:,} games (lower is better)"
    skipped = [f"Skipped {name}: it {reason}." for name, reason in advice.skipped.items()]
    found.append(Section("models", title, [advice.verdict, *skipped], _models_table(advice)))
    if advice.fitted is not None and len(advice.fitted):
        found.append(_fitted_values(advice.fitted, advice.best_model, most))
    found.append(Section("learned", "What was learned", advice.explanation.sentences))
    errors = advice.explanation.calibration_errors or [
        "No member does clearly better or worse than forecast on the held-out games. Smaller or "
        "rarer errors would not show."
    ]
    found.append(Section("calibration", f"The calibration errors of {advice.best_model}", errors))
    found.append(Section("log", "What the log holds", notes))
    return [section for section in found if section.sentences or section.table]


def _fitted_values(fitted: pd.DataFrame, model: str, most: int) -> Section:
    shown = fitted.head(most).map(lambda value: f"{value:.4g}" if is_number(value) else str(value))
    rows = [[name, value, f"{low} to {high}"] for name, value, low, high in shown.itertuples()]
    cut = f"These are the first {most} of {len(fitted):,}. The advice's `fitted` has them all."
    table = TextTable(["Parameter", "Value", "90% interval"], rows)
    return Section("fitted", f"The fitted values of {model}", [cut] * (len(fitted) > most), table)


def _models_table(advice: Advice) -> TextTable:
    rows = []
    for name, model in advice.models.iterrows():
        standing = "ties" if model["ties"] else "dropped early" if model["dropped"] else "worse"
        behind = f"{model['behind']:.4f} +/- {model['standard_error']:.4f}"
        rows.append(
            [
                str(name),
                model["kind"],
                f"{model['log_loss']:.4f}",
                behind if model["standard_error"] and not model["dropped"] else "",
                "chosen" if name == advice.best_model else standing,
            ]
        )
    rows.append(["baseline", "", f"{advice.baseline_log_loss:.4f}", "", ""])
    return TextTable(["Model", "Kind", "Log-loss", "Behind the leader", "Standing"], rows)


def _lineups_table(advice: Advice) -> TextTable:
    lineups = advice.lineups
    figures = _figures(advice, lineups)
    rows = [
        [str(rank), lineup_text(lineup["members"]), *cells, str(lineup["times_seen"])]
        for (rank, lineup), cells in zip(lineups.iterrows(), figures.rows, strict=True)
    ]
    return TextTable(["Rank", "Line-up", *figures.headers, "Times seen"], rows)


def _options_table(advice: Advice, most: int) -> TextTable:
    """The listed games in their own order or, if they are too many, only the best of them."""
    options, cells = advice.options, advice.option_cells
    if options is None or cells is None:
        return TextTable([], [])
    if len(options) > most:
        options = options.sort_values("win_probability", ascending=False, kind="stable").head(most)
    figures = _figures(advice, options)
    shown = cells.iloc[:, :_MOST_CELLS].astype(object).fillna("")
    rows = [
        [str(at + 1), *own, ", ".join(map(str, shown.loc[at]))]
        for at, own in zip(options.index, figures.rows, strict=True)
    ]
    return TextTable(["Game", *figures.headers, ", ".join(map(str, shown.columns))], rows)


def _disagreements(advice: Advice) -> list[str]:
    """For each other model, a sentence on the line-up that it would bring."""
    best, said = advice.best_model, []
    for name, pick in advice.picks.drop(index=best, errors="ignore").iterrows():
        if pick["members"] == advice.picks.loc[best, "members"]:
            said.append(f"{name} would bring the same line-up.")
        else:
            said.append(
                f"{name} would bring {lineup_text(pick['members'])}. It gives that "
                f"{pick[name]:.1%}, and {best} gives it {pick[best]:.1%}."
            )
    return said


def _figures(advice: Advice, games: pd.DataFrame) -> TextTable:
    others = [name for name in advice.models.index if name in games and name != advice.best_model]
    has_draws = "draw" in games
    rows = []
    for _, game in games.iterrows():
        cells = [_percent(game["win_probability"]), f"{game['low']:.0%} to {game['high']:.0%}"]
        if has_draws:
            cells.append(" / ".join(_percent(game[way], 0) for way in ("win", "draw", "loss")))
        rows.append(cells + [_percent(game[name]) for name in others])
    three_ways = ["Win / draw / loss"] if has_draws else []
    return TextTable(["Chance", "90% interval", *three_ways, *others], rows)


def _percent(chance: float, digits: int = 1) -> str:
    return "?" if pd.isna(chance) else f"{chance:.{digits}%}"
