"""From a log and a scenario to a recommendation. Start with solve.py, which calls each step.

A *reading* is one possible spellbook, with a mechanism that is fitted under it. A *neighbour* is a
spellbook that differs from another by one small change. A *doubt* is one warning to the user.

Step               File                 What it gives      It also uses
1. Read            given.py             Given
2. Spells          spellbook.py         SpellReadings      neighbours.py, total.py
3. Mechanism       listed.py            RankedMechanisms
4. Tests           listed.py            CheckedMechanism
5. Curves          unlisted.py          SettledCurves      rereading.py
6. Formulas        unlisted.py          JudgedCurves
7. Forecast        forecast.py          TodaysAnswer       weights.py, widening.py
8. Second opinion  second_opinion.py    SecondOpinion
9. Doubts          doubts.py            Doubts             today.py, total.py, unsettled.py

findings.py gathers those values. A `Solution` (solution.py) shows them as JSON, as text
(account.py) or as a web page (page.py). To add a warning, see doubts.py.
"""
