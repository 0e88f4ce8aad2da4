"""Fitting a model that can only be played. Start at `search.py`.

A *play* is one simulated game. Rows that look alike to the simulator are one *kind*, and share
their plays. A `PlayBatch` is some kinds with a number of plays for each, so it gives a noisy loss
at a known cost. A global search finds the best region. Then a race settles the parameters that have
choices, and the method of simulated moments settles the continuous ones.
"""
