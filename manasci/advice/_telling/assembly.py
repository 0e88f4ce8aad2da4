"""The last step of `advise`: from the figures of the other steps to the `Advice`."""

import pandas as pd

from manasci._doubts import sentences
from manasci.advice._fitting.selection import form
from manasci.advice._telling.advice import Advice
from manasci.advice._telling.cautions import cautions_on
from manasci.advice._telling.headline import headline
from manasci.advice._telling.notes import facts, notes_on, verdict
from manasci.advice._telling.results import Results


def put_into_words(results: Results) -> Advice:
    """The advice. Its tables are copies, so that a user may change them."""
    request, selection = results.request, results.selection
    ranked, scored, fit = results.ranked, results.scored, selection.final[selection.best]
    context = results.review.importance.copy()
    given = [request.given.get(column) for column in context.index]
    context.insert(0, "given", pd.Series(given, context.index, dtype=object))
    opening = headline(results.prepared, ranked) if ranked else []
    opening += sentences(scored.far) if scored else []
    no_lineups = pd.DataFrame(columns=["members", "win_probability", "low", "high"])
    no_optimism = pd.DataFrame(columns=["promised", "second_opinion"])
    return Advice(
        lineups=ranked.table.head(request.top) if ranked else no_lineups,
        baseline_log_loss=selection.baseline,
        picks=ranked.picks if ranked else pd.DataFrame(columns=["members"]),
        optimism=ranked.optimism if ranked else no_optimism,
        context=context,
        found=facts(results),
        doubts=notes_on(results) + cautions_on(results),
        models=selection.table.copy(),
        best_model=selection.best,
        verdict=verdict(selection),
        skipped=dict(selection.skipped),
        explanation=results.review.explanation,
        options=scored.table if scored else None,
        option_cells=scored.cells if scored else None,
        headline=list(dict.fromkeys(opening)),
        fitted=fit.intervals(0.9) if form(fit) == "simulator" else None,
        _inputs=request.files,
    )
