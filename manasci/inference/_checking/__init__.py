"""Asking whether a fit can be trusted.

`doubts.py` looks at how the search ended, `diagnosis.py` tests the held-out residuals, and
`extrapolation.py` notices a question that is far outside the fitted rows.
"""
