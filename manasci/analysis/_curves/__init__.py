"""Finds rules that nobody listed: first as curves, and then as the simplest formulas.

- A *spline* (splines.py) is a rule that is a broken line. A *bend* is a change in its slope.
- The *penalty* pulls the bends towards 0, so that a spline stays straight unless the log objects.
- *Steps* and *jumps* are further terms, for rules that are not smooth.
- The *grammar* (grammar.py) is the list of formulas that are tried.
- A *band* (bands.py) holds 95% of the plausible curves.

`fit_curves` (curves.py) fits the splines (fitting.py), with penalties chosen on held-out days
(smoothing.py). A score test (bends.py) says whether further terms are worth a fit. formulas.py then
replaces each spline by a formula (formula_rules.py) if one predicts as well. figure.py draws the
result.
"""
