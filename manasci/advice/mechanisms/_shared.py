"""The parameters, the limits on size and the chain rule that the mechanisms have in common."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from manasci._numbers import Array
from manasci.advice._matches import Layout, Matrix
from manasci.advice._mechanism import Unsuitable
from manasci.inference import Parameter

# In log-likelihood: the search stops within a fraction of a standard error of the optimum.
TOLERANCE = 0.05
MOST_PARAMETERS, MOST_IN_ALL = 1_500, 3_000
# Games times the square of the Jacobian's entries for each, in one step of the search.
_SCORING_WORK = 5e10


def skip_if_slow(layout: Layout, parameters: int, most: int = MOST_PARAMETERS) -> None:
    """Raise `Unsuitable` if a fit would be too slow. `parameters` leaves out those of `edge`."""
    in_all = parameters + len(layout.edge_names)
    if parameters > most or in_all > MOST_IN_ALL:
        raise Unsuitable(f"would be too slow, with {in_all:,} parameters to fit")
    if len(layout.sizes) * (layout.filled * parameters / len(layout.names)) ** 2 > _SCORING_WORK:
        raise Unsuitable("would be too slow, with so many games and such large sides")


def for_each_column(layout: Layout, size: float) -> Parameter:
    """A parameter for each member and trait, with a prior that a side's sum is about `size`."""
    return Parameter(0, labels=layout.names, shrink=size * layout.spread)


def for_each_circumstance(layout: Layout) -> Parameter:
    return Parameter(0, labels=layout.edge_names, shrink=0.5)


def times(matrix: Matrix, factor: Array) -> Matrix:
    """Each row of the matrix multiplied by its own factor."""
    product = matrix * factor.astype(np.float32)[:, None]
    return product.tocsr() if sparse.issparse(product) else product


def side_by_side(blocks: Sequence[Matrix]) -> Matrix:
    if any(map(sparse.issparse, blocks)):
        return sparse.hstack([sparse.csr_array(block) for block in blocks], format="csr")
    return np.hstack(blocks)


def stacked(blocks: Sequence[Matrix]) -> Matrix:
    return side_by_side([block.T for block in blocks]).T
