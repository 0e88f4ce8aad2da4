"""Reading the log of any two-sided game as a `GameLog`.

The package `_logs` explains *side*, *member*, *line-up*, *twins* and *verdict*. Here also:

- A column is *free* if no earlier step has used it.
- A header is *plain* if it says what its column holds, with no word that could change that.
- A *trait* is a pair of columns that describes the two sides, such as their ratings.
- *Context* is a lone column that describes the game, such as its map.
- A *tally* is a row that stands for several games.

`read_games`, in `read.py`, takes these steps. Each has a file, and helpers in brackets:

1. `named` finds the columns that the user named.
2. `sides` finds the sides and their members (`members`, `long_form`).
3. `results` reads who won (`scores`, `status`).
4. `timeline` puts the rows in order.
5. `incomplete` rejects the rows that lack a result or a line-up.
6. `extras` reads the traits and the context (`features`).
7. `rows` counts each game once.
8. `build` seats the sides, and makes the `log` (`counts`).
9. `notes` says how the log was read. Add a new warning there.
"""
