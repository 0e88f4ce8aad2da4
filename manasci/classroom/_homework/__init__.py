"""Homework: a puzzle for each student, and marks for their answers.

- The *roster* is the class list, often exported from a course site such as Canvas.
- The *key* is the instructor's folder of each student's true world.
- A *hand-in* is the JSON file that a student's notebook writes.
- A *download* is the folder or zip of hand-ins that a course site provides.
- A *sheet* is a table of answers, each of three spells, such as a form exports.
- The *gradebook* is the table of marks that is uploaded to the course site.

The folders follow the homework's life. Each imports only from those above it:

    _students     who is in the class
    _setting      `assign` gives out the puzzles, and `hand_in` saves a student's answer
    _collecting   reading the answers, and finding whose each one is
    _marking      the marks, and the files that report them

`grade.py` runs the last two in numbered steps. `sites.py` has the table of course sites, and
`reasons.py` lists the reasons for which an answer gets no mark.
"""
