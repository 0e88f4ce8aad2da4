"""Fitting a model that has a formula for its chances. Start at `maximum_likelihood.py`.

A `Predictor` calls the formula. Its results are the *means*: chances of a win, or mean scores. An
`Objective` turns them into the penalised log-likelihood, and a `State` is a point with its means
and that value. A `Search` climbs the objective, by the methods that `_methods.py` chooses.
"""
