"""What an instructor needs to run the course: workspaces, student copies, self-checks and homework.

The main nouns:

- A `Workspace` is a folder with the lessons and their data.
- A `Lesson` is one notebook. Its *student copy* has prompts in place of the solutions.
- A *check* tells a student whether their answer to an exercise is right.
- The *homework* is a separate puzzle for each student, which is marked against its truth.

An instructor makes a workspace, and students open its lessons, which load their data and check
their answers. Later the instructor calls `assign`, and then `grade`.

    _course          the workspace, its lessons and its data, as files
    _setup           the work of the commands `init`, `lab`, `export` and `doctor`
    _later_lessons   the secret worlds and the football results of lessons 9 to 13
    _checks          the checks, in one file for each lesson
    _homework        `assign`, `hand_in` and `grade`

`_tuning.py` holds the thresholds by which answers are matched, read and marked.
"""

import lazy_loader

# The names are listed in __init__.pyi, and each loads on first use.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
