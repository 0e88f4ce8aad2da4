"""The study of how much data each method needs."""

import json
from collections.abc import Collection, Iterable
from itertools import product
from pathlib import Path
from typing import Any

import pandas as pd
from joblib import Parallel, delayed

from manasci._errors import InputError
from manasci._files import user_path, write_files
from manasci._progress import Progress, reporter
from manasci.puzzle import MAX_DUELS, PUBLISHED, generate, score
from manasci.study._methods import METHODS, Attempt
from manasci.study._questions import fixed_pick_marks, marks

FULL_SIZES = (200, 500, 2000, 10_000, 50_000, 150_000)
FULL_SEEDS = range(1, 21)
# The logs of lesson 7's stored table.
LESSON_SIZES = FULL_SIZES[:-1]
LESSON_SEEDS = FULL_SEEDS[:10]
_COLUMNS = [
    *("duels", "seed", "method", "spells", "predicted", "true"),
    *("usual_true", "storm_predicted", "storm_true", "log_loss", "refused"),
]


def run_study(
    sizes: Iterable[int] = FULL_SIZES,
    seeds: Iterable[int] = FULL_SEEDS,
    methods: Collection[str] = METHODS,
    *,
    jobs: int = -1,
    progress: Progress = None,
    parts: str | Path | None = None,
) -> pd.DataFrame:
    """Generate logs of the published puzzle, give each to every method, and mark the answers.

    Args:
        sizes: The numbers of duels in a log.
        seeds: A seed for each log of a size.
        methods: Which of `METHODS` to run.
        jobs: How many logs are worked on at once; -1 uses every core.
        progress: True to report each log on standard error, or a function to report it to. By
            default it reports only in a notebook.
        parts: A folder in which to keep each row as it is finished. Rows that are already there
            are not run again, so an interrupted study can be resumed.

    Returns:
        A row for each size (`duels`), `seed` and `method`. `spells` is its pick for today, with
        the `predicted` and `true` win rates. `usual_true` is the mean true rate of its picks on 40
        ordinary days, `storm_predicted` and `storm_true` are the means over the six `storms`, and
        `log_loss` is its expected log-loss on new duels. If the method refused the log, `refused`
        says why, and the rest is missing.

    Raises:
        InputError: If a size or a method is not one that the study can run.

    >>> table = run_study([500], [1], ["naive", "features_with_book"], jobs=1)
    >>> table["method"].tolist()
    ['naive', 'features_with_book']
    """
    say, runs = reporter(progress), list(dict.fromkeys(product(sizes, seeds)))
    if not runs or not all(FULL_SIZES[0] <= size <= MAX_DUELS for size, _ in runs):
        raise InputError(f"Give a seed, and sizes from {FULL_SIZES[0]} to {MAX_DUELS:,} duels.")
    if not methods or set(methods) - set(METHODS):
        raise InputError(f"The methods are {', '.join(METHODS)}, not {methods!r}.")
    in_order = [method for method in METHODS if method in methods]
    results = Parallel(n_jobs=jobs, return_as="generator")(
        delayed(_run)(size, seed, in_order, parts) for size, seed in runs
    )
    rows = []
    for done, ((size, seed), result) in enumerate(zip(runs, results, strict=True), 1):
        say(f"{done} of {len(runs)}: {size:,} duels, seed {seed}")
        for row in result:
            if row["refused"]:
                say(f"  {row['method']} refused this log: {row['refused']}")
        rows += result
    return pd.DataFrame(rows, columns=_COLUMNS)


def _run(
    size: int, seed: int, methods: list[str], parts: str | Path | None
) -> list[dict[str, Any]]:
    attempt, rows = None, []
    for method in methods:
        part = None if parts is None else user_path(parts) / f"{size}-{seed}-{method}.json"
        if part and part.exists():
            rows.append(_read_part(part))
            continue
        attempt = attempt or Attempt(generate(duels=size, seed=seed), PUBLISHED)
        rows.append({"duels": size, "seed": seed, "method": method} | _marked(attempt, method))
        if part:
            write_files({part: json.dumps(rows[-1], default=int)})
    return rows


def _marked(attempt: Attempt, method: str) -> dict[str, Any]:
    try:
        spells, predicted = attempt.pick(method)
        others = fixed_pick_marks(spells) if method == "naive" else marks(attempt.model(method))
    except InputError as refusal:
        return {"refused": str(refusal)}
    true = score(spells).win_probability
    return {"spells": spells, "predicted": predicted, "true": true, **others, "refused": ""}


def _read_part(part: Path) -> dict[str, Any]:
    try:
        row = json.loads(part.read_text(encoding="utf-8"))
        return row if row["refused"] else row | {"spells": tuple(row["spells"])}
    except (OSError, ValueError, KeyError, TypeError):
        raise InputError(f"{part} is not a row of a study. Delete it, and run again.") from None
