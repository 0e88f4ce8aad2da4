"""First guesses at the spellbook, from counting and regressions. They use no mechanism.

- A spell's *kind* is attack or defense.
- A spell's *slopes* say how its effect on winning changes with each element's strength.

clues.py finds the kinds from the loadouts, and the elements from the slopes. On a short log,
pooled.py makes a second guess at the elements. guesses.py turns all the guesses into spellbooks.
"""
