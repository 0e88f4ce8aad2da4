"""Checks a log and a scenario, and finds what the mana columns say by themselves.

- A *slip* is a mistyped value, and a *copy* is a row that gives a duel again (bad_rows.py).
- *Holdings* say which spells each mage brings (checks.py).
- The *effective* number of days counts a day with few duels as a part of a day (days.py).
- The *recorded* elements are the five in the log. hidden.py guesses at the sixth.

`records` reads a file into a table. These checks then decide whether the table suits this puzzle.
scenario.py puts today's duel into the log's own names.
"""
