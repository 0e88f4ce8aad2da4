"""Giving out the homework, and saving a student's answer.

The *handout* is the notebook and README that every student gets. A *twist* is one secret rule that
is not on the lab's list. The *unseen* duels are those that a student must forecast.

`assign` writes each student's folder from `handout`, and copies the rubric and the solution from
`instructor`. The notebook's last cell calls `last_step`, which checks the answer and saves it in
the format of `hand_in`.
"""
