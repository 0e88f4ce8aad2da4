"""The thresholds and budgets of `inference`, each with its reason.

They were chosen by judgement and trial, and changing one can change a result. Rounding tolerances,
limits on loops and limits on what is shown stay beside their code. A *gain* is in log-likelihood.
"""

# --- Which search serves which model: see `_methods.py`.

MOST_FOR_GRID = 100  # So few combinations of choices can all be tried.
# With more parameters, finite differences cost more than autograd's gradient.
MOST_FOR_SCORING = 40
FEW_TO_SEARCH = 6  # With so few parameters, random points cover the space fairly well.
LONG_RANGE = 15  # Whole numbers from a range this long are treated as continuous in a simulator.
# Annealing drowns in noise if a larger share of games end otherwise when played again.
LITTLE_LUCK = 0.25

# --- Fitting a formula.

ROUGH = 0.5  # The tolerance of a fit that only has to show whether a model is in the running.
MOST_FITTED_FINELY = 30  # Larger models get a looser tolerance, as each of their steps is costly.
SAME_OPTIMUM = 1.0  # Two searches that end this close in log-likelihood found the same thing.
FEWEST_RESTARTS = 3  # One or two restarts can agree on a poor optimum by chance.
MOST_RESTARTS = 10  # After this many, the fit warns instead of searching on.
ENOUGH_SIGHTINGS = 3  # Restarts stop once this many searches have reached the best optimum.
STARTS_SCREENED = 20  # A small model restarts from the best of this many points, as each is cheap.
# If an approximate Jacobian promises this gain and cannot deliver it, the exact one takes over.
POOR_APPROXIMATION = 3
FAR_BEHIND = 30  # A model that trails by this much is not worth an exact Jacobian.
# A model that trails stops once a step would gain under this share of the gap.
SHARE_OF_DEFICIT = 1 / 15
MOST_CHOICES_TRIED = 25  # A longer range is sampled evenly, and small steps fill the gaps.
# With more parameters that have choices, a refit for every move is too slow.
MOST_REFITTED_CHOICES = 4
# A step of one scale should change the log-odds by an amount in this range.
ORDINARY_EFFECT = 0.003, 10
# A scale that is outside that range is changed until its effect is in this one.
WANTED_EFFECT = 0.1, 3
MOST_SCALED_SINGLY = 40  # In a larger model a whole array shares one scale, which saves calls.

# --- Intervals and forecasts.

FEWEST_GROUPS = 20  # Fewer groups cannot show whether the rows of a group err together.
# A parameter is undetermined if one standard error moves the log-odds this far.
UNDETERMINED_EFFECT = 30
FEW_CHOICES = 6  # Two equally good points that differ in no more choices are just two optima.
# In a larger model a draw is clipped to its bounds, since projecting it is slow.
MOST_PROJECTED = 30
# A larger model may have curved ridges, so its forecasts use the delta method.
MOST_WITHOUT_RIDGES = 12
NEARLY_CERTAIN = 1e-3  # Where a result varies less than this, the delta method would exaggerate.
FORECAST_DRAWS = 2000  # This many draws leave little noise in the ends of an interval.
FEWEST_FORECAST_DRAWS = 200  # Many options share the draws, but each gets this many.
# If a fold moves the log-odds less, the Jacobian can predict it with no call of the model.
LINEAR_ENOUGH = 0.03
# A larger change in one row's log-odds suggests a slope that was taken across a kink.
WILD_CHANGE = 2

# --- Fitting a simulator. A budget is a number of games to play.

PLAYS_PER_GAME = 32  # With this many plays, their noise is small beside the log's own luck.
FEWEST_GAMES_PER_LOSS = 200_000  # A short log gets more plays, since they are cheap.
# A long log gets fewer, so that one evaluation of the loss stays quick.
MOST_GAMES_PER_LOSS = 1_000_000
FIRST_RUNG = 20_000  # Rival choices first meet on this budget, which is enough to drop the worst.
RUNG_GROWTH = 4  # Each later budget is this many times larger, which halves the noise.
FEW_KINDS = 500  # With more kinds of row, it pays to find out which columns the simulator ignores.
# The budget for judging where a start ended. The best end is refined on more.
ROUGH_GAMES = 320_000
FEWEST_STARTS = 2  # One start cannot show that an optimum is the best.
# This gives two starts to each of the four turns of the longest row in `_methods.py`.
MOST_STARTS = 8
# Two starts agree if they differ by under this share of the gain over a coin.
SAME_SIMULATED_OPTIMUM = 0.05
SEARCH_SHARE = 0.7  # The share of a time limit for the global search. The rest is for refining.
PLAIN_MISFIT = 1e-6  # A p-value this small voids a fit, so it is far stricter than `ALARM`.
# CMA-ES plays this many games for each point: first roughly, and then finely.
EVOLUTION_GAMES = 3_000, 12_000
EVOLUTION_PATIENCE = 4  # It stops after this many checks with no gain beyond the noise.
MOST_FOR_FULL_CMA = 100  # With more parameters, a full covariance is too slow to learn.
# Annealing judges a move on this many rows, so that it can try a great many moves.
UPSET_ROWS = 1_800
BRIER_ROWS = 2_500  # Its second stage makes finer distinctions, and so takes more.
MOVES_PER_PARAMETER = 3  # So many moves share one sample of rows, which is costly to prepare.
ANNEALING_SWEEPS = 240  # The right numbers can come late, so the first stage is long.
FINE_SWEEPS = 20  # The second stage only polishes.
ANNEALING_PATIENCE = 8  # After this many checks with no gain, a point that beats the pilot is kept.
# In standard deviations of the residuals. It is low, as fresh rows add heat of their own.
TEMPERATURE = 0.005
HEDGING = 0.4  # At 1 the first stage would count errors, and at 0 it would ignore false upsets.
RELATED = 0.3  # Parameters move together if their effects on the rows are this correlated.
SURE_GAIN = 3  # In standard errors of the noise. It is high, because many choices are compared.
HOPELESS_CHOICE = 5  # A choice that loses this much is well outside any 95% interval.
STEP_EFFECT = 0.07  # The change in chance over a finite difference. Less would be mostly noise.
WIDEST_STEP = 3  # In scales. A longer difference would not measure a slope.
# A long move that has this share of its expected effect shows that there is no plateau.
STRAIGHT_SHARE = 0.75
PLATEAU_SHARE = 0.45  # A shorter move that has under this share shows that there is one.
# The budget of each averaged Newton step. The last steps need less noise.
RELAXED_GAMES = [40_000] * 8 + [120_000] * 5
SCORING_GAMES = 16_000_000  # The budget for a fit's log-likelihood, which is worked out only once.
FEWEST_PLAYS = 32  # With fewer plays of a row, the score would be well below the log-likelihood.
MOST_PLAYS = 400  # More would hardly change the score of a long log.
FORECAST_GAMES = 2_000_000  # The budget for one forecast, which its options share.
PLAUSIBLE_POINTS = 32  # A forecast plays this many plausible points, and mixes their effects.

# --- Comparing models.

TIE_ERRORS = 2  # A lead of no more standard errors than this is a tie, as in a test at 5%.
PRICE_OF_COMPLEXITY = 2  # Among tied models, a parameter must gain this much to be worth having.
# A dropped model never returns, so it must trail by this many standard errors.
DECISIVE_ERRORS = 3.5
# It must also trail by this much, as two nearly equal models have a tiny error.
DECISIVE_MARGIN = 8
# The rows in the first stage of a race, which are enough to drop the worst models.
FIRST_PART = 1500
PART_GROWTH = 4  # Each stage has this many times more, so the early stages cost little.
ROWS_PER_PARAMETER = 20  # With fewer, a model has had no fair chance to show what it can do.
# An approximation that loses less on each row can stand in. It is about 1 in 6,000 rows.
HARMLESS_LOSS = 2e-4

# --- Checking a fit.

# A p-value under this is a misfit. It is strict, since every fit takes several tests.
ALARM = 0.001
CALIBRATION_BINS = 10  # As in Hosmer and Lemeshow's test.
FEWEST_FOR_TREES = 500  # Trees learn nothing from the residuals of fewer rows.
MOST_FOR_TREES = 100_000  # More rows would slow the test, and show only trifles.
REGION_FALSE_ALARMS = 0.01  # The chance of naming a region in which the model is in fact right.
REGION_CUSHION = 5  # Added to a region's variance, so that a handful of rows cannot stand out.
NEARLY_ALL = 0.98  # A column that gives this share of the results states the result, but for slips.
FEWEST_TO_SHOW_A_LEAK = 20  # In fewer games, a column can match the results by chance.
FEW_VALUES = 20  # A sorted column with no more values is a category, and not a row's number.
