"""Reading the puzzle's two files: the log of duels, and today's scenario.

An *element* is a column of mana strengths. A *slot* is a column that holds one of a mage's three
spells.

`read.py` takes a `Table`, finds the `spells`, the winner and the elements, and returns them under
the standard `columns`. `scenario.py` reads scenario.json.
"""
