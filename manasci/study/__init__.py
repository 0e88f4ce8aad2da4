"""Runs the methods on generated logs, and marks their picks against the truth.

- A *method* is one way to pick spells from a log, such as boosted trees or `solve`.
- An *attempt* is the work of all the methods on one log.
- A *storm* is a day far outside the log, on which one element has half of the mana.

`run_study` (_run.py) generates each log, and fits each method to it (_methods.py). It marks each
fit on today, on usual days and in storms (_questions.py). `check_puzzle` (_check.py) asks only
whether one puzzle can be solved from its log.
"""

from manasci.study._check import check_puzzle, mistakes
from manasci.study._methods import METHODS, NAMES
from manasci.study._questions import best_possible, storms
from manasci.study._run import LESSON_SEEDS, LESSON_SIZES, run_study

__all__ = [
    "LESSON_SEEDS",
    "LESSON_SIZES",
    "METHODS",
    "NAMES",
    "best_possible",
    "check_puzzle",
    "mistakes",
    "run_study",
    "storms",
]
