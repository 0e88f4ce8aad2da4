"""What every kind of fit is made of: the model's statement, the rows, and the result.

A `Specification` holds a user's function and its `Parameter`s. A `Space` lays those parameters end
to end, so that a search can treat their values as one vector, called a *point*. A `Sample` holds
the rows. A search ends in an `Estimate`, whose `Uncertainty` gives the intervals.
"""
