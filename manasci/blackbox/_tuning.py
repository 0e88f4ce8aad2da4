"""The fixed settings of the black boxes, each with its reason.

They were chosen by judgement and trial. What is tuned on each log is in `_hyperparameters.py`.
"""

# --- The inner split.

# The share of a log that is kept from tuning and fitting, to score the result.
HELD_OUT_SHARE = 0.2
# One fold is enough to tune on once it holds this many games. A short log uses more folds.
ENOUGH_TO_JUDGE = 2_500
MOST_TO_TUNE_ON = 100_000  # More games would slow the tuning, and hardly change it.
FEWEST_RUNS = 10  # Runs of games with one context are held out whole only if there are this many.

# --- The logistic model.

PENALTY_FACTOR = 10**0.5  # The loss is flat near its best penalty, so a coarse walk is enough.
WEAKEST_PENALTY = 0.09  # A weaker one would let a rare member's weight run away.
STRONGEST_PENALTY = 1e4  # This has already switched a family of terms off.

# --- The trees.

BINS = 63  # Fewer bins than LightGBM's 255 are faster, and the chance of winning is smooth.
SMALLEST_LEAF = 30  # A win is a noisy signal, so a leaf needs many games.
LEAF_PENALTY = 10.0  # It shrinks the leaves of games that are nearly certain.
MOST_RANKS = 6  # The trees see the worth of this many of a side's best members.
SCREENING_ROUNDS = (10, 15, 25)  # Each kind of forest grows this far, and only the best grows on.
TREES_PER_CHECK = 50  # The loss changes slowly, so it is checked only this often.
WORTHWHILE_TREES = 2e-4  # More trees, or a second forest, must gain this much log-loss.
TREE_WORK = 4e9  # Rows times columns times trees, for one fit: some ten seconds of one core.

# --- The network.

LAYERS = (128, 64)  # Larger layers would not fit the budget of work.
# It is higher than Adam's usual 0.001, since averaging the weights removes the jitter.
LEARNING_RATE = 0.003
BATCH = 256  # Smaller batches spend their time in Python.
MOST_TO_JUDGE = 4_000  # The judging games are predicted after every round, so they must be few.
ROWS_IN_A_ROUND = 16_384  # A long log is judged more often than once a pass.
# These rounds are never judged, lest a few unlucky games choose a network that knows nothing.
WARM_UP = 16
# Training stops after two passes with no gain, but waits at least this many rounds.
LEAST_PATIENCE = 12
MOST_PATIENCE = 24  # On a long log it waits no more than this many.
WORTHWHILE_ROUND = 1e-4  # A smaller gain in log-loss counts as none.
MEMORY = 0.75  # The share of the running average of the weights that each round leaves in place.
NETWORK_PENALTY_FACTOR = 1.6  # The network is sensitive to its penalty, so it takes small steps.
# Rows shown times weights, for all of one fit's tuning: some fifteen seconds of one core.
NETWORK_WORK = 5e10

# --- The tests of seats and context.

LEVEL = 0.001  # Strict, since each test is run on every log, and a long log shows up trifles.
MOST_TO_TEST = 10_000  # Context that these games cannot show is too weak to matter.
MOST_PRODUCTS = 100  # More terms of members by context would dilute the test.
LEAST_INFORMATION = 2  # With less to go on, a score is far from normal.
