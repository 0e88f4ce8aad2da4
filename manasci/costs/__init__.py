"""The order of Magic: The Gathering mana costs, after Harry Altman's "The poset of mana costs".

`a <= b` when every pool that pays `b` also pays `a`:

>>> parse("{2}{W/U}") <= parse("2WW")
True

- A *cost* is a collection of *symbols*, such as {W/U}. A *2-brid* is a symbol such as {2/W}.
- A *pool* is the mana and life that a player can spend. A *unit* is one mana, or two life.
- A *pricing* gives each kind of unit a price, and each symbol the price of its cheapest payment.

`parse` reads a `Cost`. One cost is at most another if it is no dearer under each of 768 pricings
(_pricing.py). `compare`, `witness`, `can_pay` and the Hasse diagram all rest on that test.
"""

from typing import TYPE_CHECKING

import lazy_loader

from manasci.costs import methods
from manasci.costs._cost import Cost
from manasci.costs._many import comparison_matrix, equal_classes, hasse_graph
from manasci.costs._order import compare, witness
from manasci.costs._parse import Dialect, parse, parse_faces
from manasci.costs._payment import Payment, can_pay
from manasci.costs._pool import Pool

if TYPE_CHECKING:
    from manasci.costs._figure import hasse_figure

__all__ = [
    "Cost",
    "Dialect",
    "Payment",
    "Pool",
    "can_pay",
    "compare",
    "comparison_matrix",
    "equal_classes",
    "hasse_figure",
    "hasse_graph",
    "methods",
    "parse",
    "parse_faces",
    "witness",
]
__getattr__, _, _ = lazy_loader.attach(__name__, submod_attrs={"_figure": ["hasse_figure"]})


def __dir__() -> list[str]:
    return __all__
