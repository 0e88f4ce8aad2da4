"""From answers to marks, and from marks to files.

- A *score* measures one part of an answer against the truth.
- A `Mark` is a row of grades.csv: an answer's scores, or the reason why it has none.
- To *flag* a mark is to ask the instructor to check it. To *refuse* it is to leave it unmarked.

`marks` gives every answer its `scores`, and `latest` leaves one answer marked for each student.
Then `outputs` makes the `table`, the `gradebook`, the `leaderboard` and each student's `feedback`.
It writes them in place of an earlier run's `leftovers`.
"""
