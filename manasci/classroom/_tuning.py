"""The thresholds by which `classroom` matches, reads and marks answers, each with its purpose.

They were chosen by judgement. A test for a plain majority, such as "most cells are emails", is
written where it is used. So is the tolerance of a single exercise's check.
"""

# Matching people. A likeness is difflib's ratio, from 0 to 1.

# One person may have typed two names that are this alike, so a slip of typing raises no flag.
SAME_PERSON_LIKENESS = 0.8
# An unknown name is shown beside a roster's name that is this alike. It is only a suggestion.
NEAREST_NAME_LIKENESS = 0.6
# A name in a path is looked for in runs of up to this many words, to keep the search quick.
LONGEST_NAME = 8
# A name of up to this many words is matched in any order. A longer one has too many orders.
MOST_SHUFFLED_WORDS = 4
# Text with fewer characters than this may equal an id by chance, as a year or a count may.
SHORTEST_SURE_ID = 5
# Numbers with fewer characters than this are marks, unless their header plainly names an id.
SHORTEST_NUMERIC_ID = 6
# A header with more words than this is a question, even if it has a word such as `class` in it.
LONGEST_SECTION_HEADER = 6

# Reading spells

# A column may hold whole picks if this share of its filled cells name two spells or more.
LIST_COLUMN_SHARE = 1 / 5
# Another may hold one spell of each pick if this share of its filled cells name a spell.
SPELL_COLUMN_SHARE = 1 / 3
# A column is an explanation, and not a list, if over this share of its items are not spells.
PROSE_SHARE = 1 / 4
# A header like `Spell 1` has at most this many words. A longer one may be another question.
LONGEST_SLOT_HEADER = 4
# A part of a spell's name must have this many letters, since a stray letter may fit only one.
SHORTEST_SPELL_PART = 3
# An answer with more other words than this is a sentence. Fewer may be a mistyped fourth spell.
MOST_STRAY_WORDS = 4
# A key of `intervals` this like a missing one is a slip. Less alike, it is another parameter.
INTERVAL_NAME_LIKENESS = 0.75

# Marking. docs/homework.md states the first two.

# An interval earns nothing once its score is this many times the width that the log allows.
WORTHLESS_INTERVAL = 11
# Forecasts earn half marks at this excess log loss, times the number of duels in the log. Fitting
# k numbers of the right mechanism costs about k / 2 on the same scale.
HALF_MARKS_LOSS = 150
# A model of a sealed world passes within this log-loss of the truth. On 10,000 duels the right
# rule loses about 0.0004, by the luck in its estimates.
CLOSE_ENOUGH_LOSS = 0.005
# That loss is measured on this many duels, to keep the check quick.
DUELS_CHECKED = 3000

# Setting

# A folder of drafts this old is from a run that was killed. A live run writes every few seconds.
ABANDONED_AFTER_SECONDS = 600
