"""Models that predict duels with no mechanism, from the least structure to the most.

- The *naive pick* (naive.py) takes the three spells that win most often.
- A *black box* (black_boxes.py) sees only the log's columns.
- The *set network* (set_network.py) also knows that attacks meet defenses.
- The *features* (features.py) are five numbers that were designed with the rules in view.

All but the naive pick take a log and give a `DuelModel`, which can rate any loadout.
"""
