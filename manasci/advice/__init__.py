"""Advice on any log in which two sides bring line-ups and one wins. It knows nothing of the duel.

- A *member* is anything that a side can bring, such as a player or a card. A *line-up* is the
  members of one side. A *trait* is a number about a side, and *context* is one about the game.
- A *seat* is a side's place, such as home or away.
- A *mechanism* is a model of how the game works. The *menu* is the models that are compared.
- `Matches` are games in the form that a mechanism reads, and a `Layout` describes their columns.

`Adviser.advise`, in `_adviser.py`, lists the steps from top to bottom. They are carried out in
`_asking/`, `_fitting/`, `_explaining/`, `_answering/` and `_telling/`, in that order. The
thresholds and budgets are in `_tuning.py`. A mechanism keeps its own, so that it can be copied.
"""

import lazy_loader

# The names are listed in __init__.pyi, and each loads on first use.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
