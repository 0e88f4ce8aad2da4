"""One way in for the files that people have: tables, logs of games, duel logs and scenarios.

The main nouns:

- A `Table` is a sheet of text cells that knows each cell's row and column in its file.
- A *duel log* is a DataFrame in the layout of duels.csv, and a `Scenario` is today's duel.
- A `GameLog` is the log of any two-sided game, as arrays.
- A *key* is a name reduced to what all its spellings share, so that spellings can be compared.

Every file first becomes a `Table`. Then `read_duels` or `read_games` works out what its columns
mean. Where a file could mean two things, the reader stops and asks. Each folder below imports only
from those above it:

    _cells    the meaning of one cell: a name, a number or a date
    _tables   from a file's bytes to a `Table`, or to a JSON value
    _logs     what all logs share: sides, line-ups, winners and repeated rows
    _duels    `read_duels` and `read_scenario`
    _games    `read_games`

`_limits.py` says how much input is accepted, and `_tuning.py` holds the thresholds of the guesses.
"""

import lazy_loader

# The names are listed in __init__.pyi, and each loads on first use.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
