"""Black-box models of who wins: logistic regression, boosted trees and a neural network.

- `Games` are games as numbers: each side's copies of each member, its traits, and the context.
- `Logistic`, `Boosted` and `Network` are the three estimators. Each tunes itself when it is fitted.
- A `Fitted` is the result. It predicts, and can be refitted with the settings that were tuned.

`_estimators.py` checks the input. `_hyperparameters.py` then chooses the settings on an inner split
of the games, and `_logistic.py`, `_models.py` or `_network.py` fits with them. Each model sees a
game from both seats. The thresholds and budgets are in `_tuning.py`.
"""

import lazy_loader

# The names are listed in __init__.pyi, and each loads on first use.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
