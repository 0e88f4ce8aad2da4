"""The sizes and thresholds that make the solvers quick, each with its reason.

None of them is a rule of any duel.
"""

# --- The exact and the approximate solver ---

# Duels in one thread's task, whose arrays should stay in the processor's cache.
BLOCK = 4096
# Complex numbers in use at once: cached, yet worth freeing the GIL for.
CHUNK_CELLS = 300_000
# With fewer duels, Python's own overhead takes most of the time.
FEWEST_IN_A_CHUNK = 24
# Counting hits costs about as much as this many more rounds.
SAVING_WORTH_IT = 30
# More threads would only queue for the GIL.
MAX_THREADS = 4
# In a larger block more inputs recur, but more memory is needed.
GRADIENT_BLOCK = 32_768

# --- The simulator ---

# Few duels last so long, so those are tested for a stalemate.
ROUNDS_BEFORE_DOUBT = 200

# --- Tables, and a user's own function ---

# A table is made this much too large, since a fit's next step may need it.
HEADROOM = 1.1
# A fit returns to its last few values, but each table is large.
REMEMBERED_TABLES = 6
# Marking a grid is quicker than sorting, until the grid is this large.
MOST_MARKED_CELLS = 1 << 20
# Fewer cases are quicker one at a time.
FEWEST_IN_A_BATCH = 12
# Cases asked alone at a function's first use, to catch a rare fault.
FIRST_CHECKS = 1024
# The same for the first table of each later call, as the function may have changed.
CHECKS = 64
# The same for further tables in that call, which need only a spot check.
LATER_CHECKS = 4
# This bounds the search for the case that drew a random number.
MOST_TRACED = 20_000
