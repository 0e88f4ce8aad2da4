"""Fits hypotheses to one log under one spellbook, and remembers what it found."""

from dataclasses import dataclass, replace

from manasci import inference
from manasci.analysis._lab.diagnosis import diagnose_duels
from manasci.analysis._lab.evidence import Evidence
from manasci.analysis._lab.fingerprint import Fingerprint
from manasci.analysis._lab.fitting import HypothesisFit
from manasci.analysis._lab.hypothesis import Hypothesis, Values, require_hypothesis
from manasci.analysis._lab.model import duel_model
from manasci.duel import Spellbook, caching
from manasci.inference import Diagnosis, Model


@dataclass
class _Known:
    """All that is known of one hypothesis. Each part is filled in when it is first needed."""

    model: Model
    rough: inference.Fit | None = None  # From a ranking, whose gradients are approximate.
    fit: inference.Fit | None = None
    diagnosis: Diagnosis | None = None
    fingerprint: Fingerprint | None = None  # Only for a user's own function.
    checked_in: object = None  # The `caching` block in which this was last found to be valid.


class FitCache:
    """The fit and the diagnosis of any hypothesis, each worked out only once.

    There is one entry for each hypothesis, and one reason to drop it. A user's function may read a
    variable that has changed. So in each new call from the user, an entry with such a function is
    kept only if the function still gives the predictions that it gave when it was fitted.
    """

    def __init__(self, evidence: Evidence, book: Spellbook) -> None:
        self.evidence, self.book = evidence, book
        self._entries: dict[Hypothesis, _Known] = {}

    def model(self, hypothesis: Hypothesis) -> Model:
        """The hypothesis as a model of this log."""
        return self._known(hypothesis).model

    def start(self, hypothesis: Hypothesis) -> Values | None:
        """The values on which this hypothesis last ended, if it has been fitted."""
        known = self._known(hypothesis)
        last = known.fit or known.rough
        return {name: last.estimates[name] for name in last.model.parameters} if last else None

    @caching()
    def fit(self, hypothesis: Hypothesis) -> HypothesisFit:
        """The finished fit to the whole log."""
        known, evidence = self._known(hypothesis), self.evidence
        if known.fit is None:
            data = evidence.rows, evidence.a_won, evidence.day
            start = self.start(hypothesis)
            known.fit = known.model.fit(*data, start=start, warn=False, catch_interrupt=False)
            if hypothesis._is_custom:
                values = known.model.parameters, known.fit.estimates
                known.fingerprint = Fingerprint(hypothesis, self.book, evidence.rows, *values)
        return HypothesisFit(hypothesis, known.fit)

    def rough_fit(self, hypothesis: Hypothesis) -> HypothesisFit:
        """The fit that a ranking left, or the finished fit if it was never ranked."""
        rough = self._known(hypothesis).rough
        return HypothesisFit(hypothesis, rough) if rough else self.fit(hypothesis)

    @caching()
    def diagnosis(self, hypothesis: Hypothesis) -> Diagnosis:
        """The tests of the finished fit's held-out residuals."""
        known = self._known(hypothesis)
        if known.diagnosis is None:
            known.diagnosis = diagnose_duels(self.evidence, self.book, self.fit(hypothesis))
        return known.diagnosis

    def keep(self, fit: HypothesisFit) -> None:
        """Remember a finished fit to this log that was made elsewhere."""
        self._known(fit.hypothesis).fit = fit

    def keep_rough(self, hypothesis: Hypothesis, fit: inference.Fit) -> None:
        """Remember a rough fit, from which a finished one can start."""
        self._known(hypothesis).rough = fit

    def _known(self, hypothesis: Hypothesis) -> _Known:
        require_hypothesis(hypothesis)
        if hypothesis.order == "simultaneous":  # It gives every duel the same odds as a coin does.
            hypothesis = replace(hypothesis, order="coin")
        with caching() as this_call:
            known = self._entries.get(hypothesis)
            if known and hypothesis._is_custom and known.checked_in is not this_call:
                known = known if known.fingerprint and known.fingerprint.still_holds() else None
            known = known or _Known(duel_model(hypothesis, self.book, self.evidence))
            known.checked_in = this_call
        self._entries[hypothesis] = known
        return known
