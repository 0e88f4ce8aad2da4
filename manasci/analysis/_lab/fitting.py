"""A fit of a hypothesis, in the duel's own words."""

from typing import Any

import numpy as np

from manasci import inference
from manasci._doubts import Doubt
from manasci.analysis._lab.hypothesis import Hypothesis
from manasci.duel import Rules


class HypothesisFit(inference.Fit):
    """A `manasci.inference.Fit` that knows its hypothesis. `Lab.fit` makes one.

    Its rows are duels, as a DataFrame with the log's columns of mana and spells.

    Attributes:
        hypothesis: What was fitted.
        estimates: Every parameter of the hypothesis, whether fitted or fixed.
    """

    def __init__(self, hypothesis: Hypothesis, fit: inference.Fit) -> None:
        self.copy_from(fit)
        self.hypothesis, self.estimates = hypothesis, hypothesis._fixed | self.estimates

    @property
    def rules(self) -> Rules:
        """The hypothesis with its estimates, ready for `manasci.duel`."""
        return self.hypothesis._rules(self.estimates)

    @property
    def doubts(self) -> tuple[Doubt, ...]:
        """Every reason to doubt the parameters. A multiplier or an exponent of 0 is no reason."""
        return self._doubts_except(None)

    def _doubts_except(self, unused: str | None) -> tuple[Doubt, ...]:
        """The doubts, without any mention of the `unused` parameter, which plays no part."""
        found = [] if self.converged else [Doubt("not_converged", "The fit did not converge.")]
        for name in (name for name in self.at_limit if name != unused):
            value = self.estimates[name]
            if name in self.hypothesis._declared or value != 0:
                shown = "" if np.ndim(value) else f" of {value:.4g}"
                sentence = (
                    f"{name} ended on its limit{shown}, so the true value may lie beyond it, and "
                    "the other parameters may be bent to make up for that."
                )
                found.append(Doubt("at_limit", sentence, {"parameters": (name,)}))
        if names := tuple(name for name in self.undetermined if name != unused):
            sentence = f"The log leaves {', '.join(names)} undetermined."
            found.append(Doubt("undetermined", sentence, {"parameters": names}))
        return tuple(found)

    def _start_for(self, other: Hypothesis) -> dict[str, Any]:
        """Starting values for another hypothesis: the estimates that mean the same under it."""
        own = self.hypothesis
        by_role = {(r, name): self.estimates[key] for key, (r, name, _) in own._declared.items()}
        start = {name: self.estimates[name] for name in own._parameters if name in other._free}
        for key, (role, name, _) in other._declared.items():
            if own._names[role] == other._names[role] and (role, name) in by_role:
                start[key] = by_role[role, name]
        return start

    @property
    def heading(self) -> str:
        """The line that is printed above the estimates."""
        return f"{self.hypothesis}: log-likelihood {self.log_likelihood:,.1f}, with 95% intervals"
