"""Reading the class's answers, and finding whose each one is and when it came.

- An `Answer` is one row of a sheet, or one file of a download.
- An `Upload` says who sent a file. A course site writes that in the file's path, as a *label*.
- A `When` is the evidence of which of two answers is the later.
- A *pick* is the three spells in an answer.

`collect` takes one of two routes, and each ends in `Answers`:

- For a download, `unpack` lists the files, `uploads` reads their paths, and `download` makes the
  answers.
- For a `sheet`, `answer_columns` finds the spells and `order` finds the times. If there is no
  class list, `no_roster` groups the rows into students.

`picks` reads the spells in what a student typed.
"""
