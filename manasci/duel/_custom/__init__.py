"""Turns a user's plain function into a rule that the solvers can use on many duels.

- A *case* is one set of arguments for the function, such as one pair of rolls.
- A *fact* is an argument that the function can ask for by name, such as `attack_roll`.
- A *batch* (batch.py) stands in for one argument in many cases at once.

rules.py, damage.py and dice.py hold the wrappers. A wrapper finds which facts its function takes
(signature.py). It then calls the function on batches, and checks a sample of the answers one case
at a time (function.py). The answers are kept until the present `caching` block ends.
"""
