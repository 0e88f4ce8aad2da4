"""The thresholds by which worlds are screened and recognised, each with its reason.

The numbers that define a variant or a log are not here, since they must never change.
"""

# --- Screening worlds for homework ---

# Reusing the lessons' rules must not score more, out of 100.
MOST_FOR_THE_SHORTCUT = 80
# Days tried in one world before another is drawn. A day is far cheaper.
DAYS_TRIED = 100
# The best loadout must lead by this chance, so that it is a clear answer.
LEAD = 0.01
# It must also lead by so many standard errors, so that a log shows it.
LEAD_IN_ERRORS = 3
# Ignoring a twist must cost this log loss, which is about 3.5 points of chance.
COSTLY_TWIST = 0.003
# Past this standard error, a log says little of a multiplier.
LOOSEST_MULTIPLIER = 0.15
# No forecast is marked against a smaller error.
LEAST_ERROR_OF_A_CHANCE = 0.003

# --- What a log can be expected to show ---

# Their true chances are used and not their winners, so a few are enough.
SAMPLE_DUELS = 1000
# Past this log loss, the approximate solver's own error does not matter.
GROSS_MISFIT = 0.02
# With this noncentrality, the lab's test of 10 to 12 degrees of freedom sounds its alarm, at p =
# 0.001, in over 99 logs of 100.
DETECTABLE = 60

# --- Recognising a log's world ---

# This bounds the time, since each rival world costs an exact race.
DUELS_TO_RECOGNISE = 3000
# By Markov's inequality, false rules win by this in under 1 log in 10⁵.
DECISIVE_RATIO = 1e5
# No winner is less likely, so that one mistyped winner decides nothing.
LEAST_CHANCE = 0.001
# A rival forecast with log-odds this much larger stands for longer duels.
BOLDER = 1.4
# A rival world in which so many hits win stands for rules that limit damage.
HITS = 10

# --- Edited truth files ---

# A world with longer duels would take the simulator too long.
MOST_MEAN_ROUNDS = 1000
# Enough to judge that length roughly, by the slow plain solver.
TRIAL_DUELS = 30
