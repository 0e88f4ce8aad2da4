"""What duel logs and the logs of other games have in common.

- A `Side` is one of the two players or teams. It has a *label*, such as `Blue`, and some columns.
- A *member* is one thing that a side brings, such as a spell, a card or a player.
- A *line-up* is all of one side's members in one game.
- A *form* is how line-ups are written: as slots, lists, counts or attributes.
- *Twins* are two columns that give one thing for each side, such as `Home Elo` and `Away Elo`.
- A *verdict* is what one row says about who won.

A reader finds the sides with `side_headers`, reads their `lineups`, and reads the `verdicts`. Those
go by the words in `vocabulary` and `winner`. Then `repeats` finds copied rows, and `slips` finds
mistyped names.
"""
