"""The lessons as web pages that work offline, and the playground page.

- The *report* is a folder with a page for each lesson, an index and the playground.
- A *rendering* is one lesson's cells as HTML, without the page around them.
- The *playground* is a page on which a player tests spells against the published rules.

`write_report`, in `_report.py`, takes these steps:

1. `_execute` runs the lessons.
2. `_cells` turns each into a rendering, with `_markdown` for prose and `_outputs` for results.
   Whatever a page cannot show gets a notice from `_left_out`.
3. `_pages` puts the renderings in linked pages, and `_playground` makes its own page.
4. All the pages are written together, or none is.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
