"""The course's style, and the few figures that are too intricate to draw in a lesson.

- The *ladder* (ladder.py) shows each method's results against the size of the log.
- The *spell chart* (spells.py) draws each spell as a line between its two elements.

A lesson draws with matplotlib, in the colours of _style.py, and passes its figure to `show`.
"""

from manasci.plots._style import element_colours, say, show

__all__ = ["element_colours", "say", "show"]
