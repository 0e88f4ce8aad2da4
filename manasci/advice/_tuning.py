"""The thresholds and budgets of `advice`, each with its reason.

They were chosen by judgement and trial, and changing one can change a result. Limits on input and
on what is shown stay beside their code, and so do a mechanism's own constants.
"""

import numpy as np

# --- Preparing the log.

FEWEST_DECIDED = 50  # With fewer games, under ten would be held out to choose a model.
# Context gets a term at this p-value. It is loose, since a needless term costs little.
WORTH_A_TERM = 0.01
# Playing at home helps in nearly every sport, and one season seldom passes a stricter test.
HOME_LEVEL = 0.05
# Context that changes what members are worth costs a parameter for each member.
MOST_INTERPLAY = 600
MOST_INTERPLAY_CELLS = 30_000_000  # It also costs memory for each game.
DECAY_BLOCKS = 4  # A rate of time decay is judged on this many of the latest blocks of games.
BLOCK_SHARE = 0.05  # Each block is this share of the log, so that it is forecast from recent games.
FEWEST_IN_BLOCK = 100  # A smaller block would not be worth its fit.
# With more parameters a fit is slow, so one fit forecasts all of the blocks.
MOST_FOR_SEPARATE_BLOCKS = 1_000
MOST_HALVINGS = 9  # The shortest half-life tried is the log's span, halved this many times.
WORTHWHILE_DECAY = 3.0  # In log-likelihood. Time decay seldom gains this much by chance.
NEGLIGIBLE_WEIGHT = 0.002  # A game that counts for less is left out, which speeds up the fits.

# --- Choosing a model.

MOST_GAMES_FOR_FOLDS = 25_000  # On a longer log, cross-validation is slow and is hardly needed.
MOST_COLUMNS_FOR_FOLDS = 100  # With more members, it is too slow.
WORTH_FOLDS = 0.001  # A chosen model that trails by less log-loss is not worth cross-validating.
MOST_RIVALS = 3  # Each rival that widens the intervals must be refitted.

# --- Which line-ups are allowed, and the search among them.

# What chance would have shown this often, and never occurs, is taken to be forbidden.
TELLING_ABSENCE = 20
GONE_AFTER = np.timedelta64(730, "D")  # A member with no game for this long has probably retired.
MOST_ENUMERATED = 60_000  # So many line-ups can all be scored in a few seconds.
BEAM_STARTS = 5_000  # A search starts from this many of the log's own line-ups.
BEAM_WIDTH = 16  # It follows this many of each model's best line-ups.
NICHES = 12  # It also follows this many unlike kinds of line-up, to escape a local optimum.
IN_A_NICHE = 3  # Of each kind it follows only the best few.
NEIGHBOURS = 600  # The most changes of one line-up that are tried in a step.
BEAM_STEPS = 40  # A step changes one member, so this is enough to replace a large deck.
SHORTLIST = 200  # Each model's best this many get intervals, since those can change the order.
SEMIFINALISTS = 500  # A simulator's first chances are noisy, so it replays more.
FINALISTS = 10  # Its finalists share its plays, so they are few.
FIRST_PLAYS = 64  # So many plays of each line-up are enough to drop the worst.
LAST_ROUND = 32  # Successive halving keeps this many to the end, as the best are close together.

# --- Forecasts. A budget is a number of games to predict. It binds only where some context is not
# known, so that a game must be predicted under many circumstances.

PAST_CIRCUMSTANCES = 5_000  # Unknown context is drawn from this many past games.
MOST_VERSIONS = 200  # More circumstances would hardly change one game's average.
SEARCH_VERSIONS = 6  # A search uses few circumstances, as it scores so many line-ups.
SCREENING_BUDGET = 100_000  # For choosing the shortlist from all of the line-ups.
FINAL_BUDGET = 60_000  # For the shortlist's own chances.
BUDGET_PER_DRAW = 6_000  # For an interval, in which the work is repeated for every draw.
# A simulator gets this many plays in place of one prediction, as they are noisy.
PLAYS_PER_BUDGET = 5
INTERVAL_DRAWS = 400  # This many draws are enough for intervals that are rounded to whole points.
# The check by halves refits each model twice, so it takes no more games than this.
LARGEST_HALF = 30_000

# --- What a model may have missed.

# Only the commonest pairs get a term, as the work grows with the cube of the terms.
MOST_PAIRS = 1_000
# The most arithmetic in one step of their fit. A longer log gives only its latest games.
PAIR_WORK = 5e10
# In log-odds. Before the log is seen, pairs are expected to move a game by about this.
PAIR_PRIOR_SIZE = 0.5
SURE_LOG_ODDS = 6  # Log-odds beyond this say nothing more about the shape of the link.
FALSE_ALARMS = 0.01  # The chance that a whole family of tests reports anything that is not there.
LEAST_INFORMATION = 5  # Below this, a score is too far from normal to test.
MEMBERS_CALIBRATED = 60  # Rarer members have too few held-out games to show an error.
TRIFLING_IMPORTANCE = 5e-4  # A column that is worth less log-loss than this changes no advice.
# Groups with a lower silhouette, on its scale from -1 to 1, are too blurred to name.
DISTINCT_GROUPS = 0.4
# A member follows its group if it strays by under this share of the group's pattern.
STRAY_MARGIN = 0.5
# It must do so in this share of the draws, so that a lack of evidence makes no group.
SHARE_OF_DRAWS = 0.95
CLEAR_EDGE = 0.54  # One group is said to beat another only above this chance.
PECKING_ORDER = 0.7  # One member is said to dominate another only above this chance.

# --- Warnings.

SHORT_LOG = 1_000  # With fewer games, the held-out ones cannot tell close mechanisms apart.
FEW_GAMES_OF_A_MEMBER = 30  # With fewer, a member's strength is mostly its prior.
NO_BETTER_THAN_BASELINE = 0.002  # A smaller gain in log-loss is of no practical use.
# A loss under this share of the baseline's suggests that a column leaks the result.
ALMOST_NEVER_WRONG = 0.15
LUCK_WORTH_TELLING = 0.01  # A smaller optimism is lost in the rounding of the intervals.
# A win rate that moves by more than this, and its noise, suggests sorted rows.
SHIFT_IN_WIN_RATE = 0.1
