"""Four ways to find who wins a duel. The tests check them against each other.

- The *plain solver* (plain.py) is exact, for one duel. Read it first.
- The *fast solver* (fast.py, with survival.py and finish.py) is exact, for many duels.
- The *approximate solver* (approximate.py) is cheap and smooth. gradient.py gives its slopes.
- The *simulator* (simulator.py) rolls real dice. replay.py does so for one duel, blow by blow.
- A *stream* is all the attacks of one mage in one duel. A duel's two streams are independent.
- A *pairing* (pairings.py) is one attack that a mage may cast, with one defense that may answer.
- The *lethal round* is the round in which a stream's damage reaches its target's health.
- A *race* compares the lethal rounds of a duel's two streams.

Each solver lists the pairings, and mixes their damage into the damage of one blow of each stream.
From that it finds when each stream is lethal, and so who wins the race.
"""
