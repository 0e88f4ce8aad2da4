"""Who is in the class.

- A `Person` is a name and some ids, as one row of a table gives them.
- A `Student` is a member of the class, with the truth of their puzzle.
- A `Register` finds the student whom a person stands for.
- A `Cohort` is the whole class that is being graded.

`roster` reads a class list as `people`, and `site_export` keeps the cells that a course site will
want back. `key` stores each person as a student. For grading, `cohort` joins the key to a roster
through the `register`, which compares spellings by `names`.
"""
