"""The thresholds, allowances and sizes of the analysis, each with its reason.

They were chosen by judgement or by trial. docs/results.md gives the studies that test them as a
whole. A difference in log-likelihood is written "in nats".
"""

import numpy as np

# --- The log ---

# A shorter log is refused, since it can settle nothing.
FEWEST_DUELS = 50
# With fewer days, folds hold out single duels, and `solve` warns.
ENOUGH_DAYS = 20
# If a larger share of rows exceed the total, they are no slips.
MOST_OVER_THE_TOTAL = 0.02
# Further duels on one day say little more about what the mana does.
FULL_DAY = 20
# A sum of mana this many robust standard deviations high is a slip.
OUTLYING_SUM = 6
# If fewer rows match their day, a day does not mean one set of mana.
STEADY_SHARE = 0.9
# The total is at least this quantile of the sums, which no slip sets.
FLOOR_QUANTILE = 0.9

# --- First guesses at the spells ---

# So many loadouts may break the split into kinds, as slips would.
STRAY_SHARE = 0.01
# A longer log is thinned, since the slopes are only a first guess.
DUELS_FOR_SLOPES = 25_000
# A shorter log may show no effect of spells by chance.
DUELS_TO_SEE_AN_EFFECT = 2000
# With fewer, each spell's slopes are noisy, so spells are pooled too.
DUELS_FOR_OWN_SLOPES = 4000
# Random starts for each way to oppose the elements, against local optima.
POOLED_STARTS = 6

# --- The models with no mechanism ---

# With fewer, too few are held out to tune on.
DUELS_FOR_A_BLACK_BOX = 100
# This and the next four were chosen on other logs than the benchmarks'.
NETWORK_UNITS = 24
# Steps of Adam.
NETWORK_STEPS = 1500
# Duels in each step.
NETWORK_BATCH = 512
# The learning rate at the first step.
NETWORK_RATE = 0.03
# The ridge penalty, which is divided by the number of duels.
NETWORK_PENALTY = 1.5
# Enough to tell a wrong spellbook from the right one.
NETWORK_TRIAL_STEPS = 300
# For a trained network that is given more terms or more duels.
NETWORK_MORE_STEPS = 500
# A black box must still have enough once a fifth is held out.
DUELS_FOR_A_SECOND_OPINION = 200
# This bounds the time that the black boxes take.
MOST_FOR_A_SECOND_OPINION = 100_000

# --- The lab ---

# The exact solver's error, which is far below what a log can show.
SOLVER_TOLERANCE = 1e-7
# No outcome is impossible, so one odd row cannot veto a hypothesis.
LAPSE_RATE = 1e-5
# A search starts on this many duels, where a mistake costs little time.
FIRST_PART = 1500
# Each later part is this many times larger, which halves a standard error.
PART_GROWTH = 4
# Enough for a point and its neighbours in a finite difference.
REMEMBERED_RACES = 9
# A fit stops within this many nats, which is a fifth of a standard error.
FIT_TOLERANCE = 0.02
# Health starts at so many typical blows: short duels are cheap.
BLOWS_AT_THE_START = 5
# Health stops at so many typical blows, since long duels are slow to solve.
MOST_BLOWS = 150
# Beyond this, weighted choice cannot be told from picking the best.
MOST_EXPONENT = 20
# Two searches for one optimum may end this many nats apart.
SAME_FIT = 0.1
# This bounds the time that the test's two fits take.
DUELS_TO_TEST_THE_TOTAL = 15_000
# A total that varies less could be the effect of another wrong rule.
CLEAR_DEPARTURE = 0.1
# Each draw costs an exact race. Six of them lie in each tail of an interval.
FORECAST_DRAWS = 240

# --- The search for the spellbook ---

# A spellbook this many nats behind has odds of 1 to 100, and is dropped.
PLAUSIBLE = 4.6
# A move must gain this many nats, which is more than a rough fit's error.
CLEAR_GAIN = 0.5
# A neighbour within this many nats might win once refitted.
BOOK_WORTH_REFITTING = 10
# For each move. The likeliest go first, and each one costs a fit.
MOST_BOOK_REFITS = 6
# This only makes sure that a local search ends.
MOST_MOVES = 25
# On a short log, the wrong kinds can lead to the right elements.
MOST_KIND_SWAPS = 3
# The list is ranked again if the spellbook changes, which is costly.
MOST_RANKINGS = 3
# The curves are fitted again if the spellbook changes, likewise.
MOST_CURVE_FITS = 2
# Spellbooks from fixed rules that get curves. Each costs a search.
FURTHER_BOOKS = 2

# --- The curves and their formulas ---

# The prior standard deviations of a bend that are tried. A search starts with the second.
BENDS = {
    "power": (0.1, 0.3, 1, 3),
    "attack_choice": (0.3, 1, 3, 9),
    "defense_choice": (0.3, 1, 3, 9),
    "damage": (0.2, 0.6, 1.8),
}
# A rule of rolls this many nats behind the curve gets no full fit.
HOPELESS_DAMAGE = 5
# Rounds of choosing penalties, or of correcting the solver. Each is a fit.
MOST_REFINEMENTS = 3
# Weights that grow faster than power ** 2.5 may stand in for a choice by rank.
STEEP_TILT = np.arcsinh(2.5)
# Steps or jumps are fitted only if their score test has a smaller p-value.
WORTH_A_FIT = 0.01
# This bounds the time and the memory of a score test with many terms.
DUELS_FOR_BENDS = 25_000
# If the curves fail at this p-value, no formula near them could pass.
BEYOND_MENDING = 1e-8
# Every formula is tried, so the sample must be small.
DUELS_TO_SCREEN_FORMULAS = 2000
# For each curve. Each one costs a fit to the whole log.
MOST_FORMULA_REFITS = 3
# In nats, plus a third of the best cost: screening is rough.
FORMULA_WORTH_REFITTING = 3
# A band for a whole curve rests on extreme draws, so it needs many.
BAND_DRAWS = 1000
# The powers in these duels only set the ranges of the figure.
DUELS_FOR_AXES = 2000
# A curve is left open if its band reaches this share of its height each way.
OPEN_BAND = 0.14

# --- The answer ---

# A mechanism with less weight keeps its rough fit, to save time.
WORTH_FINISHING = 0.1
# These need no race, so there can be many.
PARAMETER_DRAWS = 2000
# Intervals are doubled for a log this short. It is empirical.
DUELS_THAT_DOUBLE = 150
# A spline only comes near a rule. An empirical deviation, in log-odds.
SPLINE_ERROR = 0.08
# Only a sum of mana below this quantile of the days can be a mistake of units.
RARE_SUM = 0.01
# A parameter is called unsettled if its 95% interval is wider than this.
SETTLED_WIDTH: dict[str, float] = {"total": 5, "shared": 0.25, "opposed": 0.5}
# The same for health, whose scale varies between worlds.
SETTLED_HEALTH_RATIO = 1.3
# A loadout that could gain less than one point is not worth a warning.
SETTLED_GAIN = 0.01
# Below this exponent, weighted choice is in effect uniform choice.
AS_UNIFORM = 0.25
# Above this exponent, it is in effect the choice of the best.
AS_BEST = 6
