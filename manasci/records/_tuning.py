"""The thresholds by which `records` guesses what a file means, each with its purpose.

They were chosen by judgement. A test for a plain majority, such as "most cells are dates", is
written where it is used. The limits on a file's size are in `_limits.py`.
"""

# Tables

# The header, the delimiter and the sheet are judged by this many rows, to keep the search quick.
HEADER_SAMPLE_ROWS = 100
# One short last row shows that a file was cut off only after more than this many full rows.
ROWS_BEFORE_A_CUT = 20
# A mean or median in a totals row may be this far out, so that it may be rounded to one decimal.
SUMMARY_ROUNDING = 0.051

# Duel logs

# A column between two elements is a damaged element if this share of its cells are numbers.
DAMAGED_ELEMENT_SHARE = 0.25

# Sides and members

# Columns are judged by at most this many evenly spaced rows, to keep a long log quick.
MEMBER_SAMPLE_ROWS = 5_000
# Headers that differ in one word are not two sides if that word has more values than this.
MOST_SIDE_LABELS = 12
# Only this many of the commonest pairs of labels are tried as sides, to keep a wide log quick.
SIDE_GUESSES = 60
# Sides have a fixed size if this share of the rows agree on it. The rest may be slips.
FIXED_SIZE_SHARE = 0.9
# Up to this many columns of other numbers may stand among counts that add up to a fixed size.
MOST_STRAY_COUNTS = 3
# Numbers that add up to this much are the ids of members, and not counts of them.
LEAST_ID = 100_000
# Where sides vary in size, a column with a larger number than this is not a count of a member.
MOST_COPIES = 60
# A column holds whole numbers if under this share of its filled cells are anything else.
BAD_COUNT_SHARE = 0.2
# Whole numbers may be ids if under this share of them are 0. Counts of a member are often 0.
ZERO_ID_SHARE = 0.25
# Two columns draw on the same names if the smaller shares more than one name in this many.
SHARED_NAMES_ONE_IN = 3
# A column with no more names than this may share them by chance, as columns of yes and no do.
FEW_NAMES = 4
# A column only copies another if it predicts the other's name in over this share of the rows.
COPIED_SHARE = 0.95
# A column names one of the two sides, as a winner's does, if it repeats one in this share of rows.
ECHO_SHARE = 0.9
# A column holds ids of games, not members, if it has a new value in over this share of its rows.
ONE_OFF_SHARE = 0.9
# A word such as `None` that only ends line-ups is an empty slot if it is seen this many times.
FEWEST_EMPTY_SLOTS = 8
# Each game spans several rows if this share of the games' ids show that pattern.
LONG_FORM_SHARE = 0.9
# Names that differ only in shorter words than this, as Team A and Team B do, are meant to differ.
SHORTEST_MISTYPED_WORD = 4
# Names that are alike in a larger group than this are a series, and not slips of typing.
MOST_SPELLINGS = 4

# Results

# A refusal suggests a column for --winner if over this share of its cells can be read that way.
SUGGESTED_READ_SHARE = 0.9
# It suggests a column for --yes-means if under this share of its cells are neither yes nor no.
SUGGESTED_UNREAD_SHARE = 0.1
# An odd value in a column of results may be a slip if it is in no more rows than this.
MOST_ODD_RESULTS = 2
# A column of comments with more different texts than this is prose, and not a game's status.
MOST_STATUSES = 10
# Rows may be tallies if over this share of the pairings are listed with more than one result.
BOTH_RESULTS_SHARE = 0.8

# Repeated rows. docs/results.md gives how often the first two raise a false alarm.

# A log looks copied only if this many pairs of rows agree. A few rematches may agree by chance.
FEWEST_PAIRS = 20
# And only if this share of all the pairs agree. Real rematches sometimes end the other way.
AGREEING_SHARE = 0.95
# There must also be this many pairs for each row. A long log has a few rematches that agree by
# chance, and so few copies would narrow an interval by under 1% of its width.
LEAST_PAIRED_SHARE = 0.01
# With fewer pairings than this, each may appear an even number of times by chance.
FEWEST_MEETINGS = 5
# This many rows that recur in the same order mark a stretch that may have been pasted.
PASTED_STRETCH = 10

# Traits and context

# A column gives away the result if it leaves under this share of the errors of a blind guess.
LEAK_ERROR_SHARE = 0.05
# In that test, a column with more different numbers than this is cut into bins at its quantiles.
LEAK_MOST_VALUES = 20
# It is cut at no more quantiles than this, so that a long log's bins stay large.
LEAK_MOST_EDGES = 40
# A short log is cut into bins of about this many games.
LEAK_GAMES_PER_BIN = 8
# A bin with fewer games than this may fit by chance, so it counts as a blind guess.
LEAK_SMALLEST_BIN = 5
# A trait carries over if its change between games has under this share of its variance (r > 0.8).
CARRY_OVER_VARIANCE = 0.4
