"""The course as files: a workspace, its lessons and its data.

- The *marker* is a small JSON file that makes a folder a workspace.
- The *shipped* notebooks are the package's own copies of the lessons.
- An *edition* is a number in each lesson, which rises when older lessons stop running.
- The *course's log* is the one log of duels that the lessons' prose describes.

`workspace` finds the folder, `lessons` lists its notebooks, and `student` makes their student
copies. A running lesson loads its files through `data`, and `origin` tells which world they came
from. `catch_up` reruns the first half of a long lesson.
"""
