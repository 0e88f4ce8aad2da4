"""The mechanism lab, which fits hypotheses about the duel and compares them.

- A `Hypothesis` (hypothesis.py) has a rule for each *role*: damage, power and the two choices.
- A rule *declares* a parameter of its own by having a `Parameter` as a setting.
- `Evidence` (evidence.py) is the log as arrays. Its *parts* are ever larger samples of it.
- *Open* duels have no strength for the hidden element yet, since that depends on the total.
- A *rough* fit stops near the optimum, and uses the approximate solver's gradients.

model.py turns a hypothesis into an `inference.Model`. cache.py fits that model once, and gives a
`HypothesisFit` (fitting.py). ranking.py, diagnosis.py and forecast.py then compare fits, test them
and play out today. `Lab` (lab.py) offers all of this to the user.
"""
