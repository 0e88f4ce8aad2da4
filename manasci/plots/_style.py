"""The course's colours and style, and ways to show a figure or a computed sentence."""

import base64
import colorsys
import io
import itertools
import textwrap
from collections.abc import Iterable, Iterator
from typing import Any

import matplotlib.style
from IPython.display import display
from matplotlib.colors import to_hex
from matplotlib.figure import Figure

# Okabe and Ito's colour-blind-safe palette.
BLUE, ORANGE, GREEN, RED = "#0072B2", "#E69F00", "#009E73", "#D55E00"
SKY, PURPLE, GREY, BLACK = "#56B4E9", "#CC79A7", "#767676", "#222222"

_USUAL_COLOURS = {
    "fire": RED,
    "water": BLUE,
    "earth": GREEN,
    "air": SKY,
    "light": ORANGE,
    "dark": BLACK,
    "hidden": BLACK,
}
# Purple is no element's usual colour, so it goes first. Black is kept back for a hidden element.
_SPARE_COLOURS = (PURPLE, BLUE, ORANGE, GREEN, RED, SKY, BLACK)
# From Paul Tol's "muted" palette, for more elements than Okabe and Ito have colours.
_FURTHER_COLOURS = ("#332288", "#DDCC77", "#882255", "#44AA99", "#999933", "#AA4499", "#117733")
_GOLDEN_RATIO = (1 + 5**0.5) / 2
_STYLE = "manasci.plots.course"
_DPI = 150
_SCREEN_PIXELS_PER_INCH = 92
_TITLE_LETTERS_PER_INCH = 8.6


def element_colours(elements: Iterable[str]) -> dict[str, str]:
    """Give each of a world's elements a colour of its own.

    The published elements get their usual colours, unless an earlier name has taken them. The
    first seven colours are colour-blind safe as a set. Further ones are only sure to differ.

    Args:
        elements: The names. Those that differ only in case are one element.

    Returns:
        A colour such as "#0072B2" for each name. A name's colour depends only on those before it.

    >>> element_colours(["fire", "jade"]) == {"fire": RED, "jade": PURPLE}
    True
    """
    names = list(elements)
    spare = _spare_colours()
    given: dict[str, str] = {}
    for key in dict.fromkeys(name.casefold() for name in names):
        colour = _USUAL_COLOURS.get(key)
        while colour is None or colour in given.values():
            colour = next(spare)
        given[key] = colour
    return {name: given[name.casefold()] for name in names}


def _spare_colours() -> Iterator[str]:
    yield from _SPARE_COLOURS
    yield from _FURTHER_COLOURS
    for step in itertools.count():
        # Steps of an irrational size never come back to a hue, and spread the hues evenly.
        hue, value = step * _GOLDEN_RATIO % 1, 0.5 + 0.4 * (step * 2**0.5 % 1)
        yield to_hex(colorsys.hsv_to_rgb(hue, 0.7, value)).upper()


def figure(
    title: str,
    rows: int = 1,
    columns: int = 1,
    *,
    size: tuple[float, float] = (9, 4.5),
    **subplot_options: Any,
) -> tuple[Figure, Any]:
    """Make a figure in the course's style.

    Args:
        title: The finding that the figure shows. It is wrapped to fit.
        rows: The number of rows of panels.
        columns: The number of columns of panels.
        size: The width and height, in inches.
        **subplot_options: Passed to `Figure.subplots`, such as `sharey=True`.

    Returns:
        The figure, and its axes: one `Axes` for one panel, and otherwise an array of them.
    """
    matplotlib.style.use(_STYLE)
    made = Figure(figsize=size, layout="constrained")
    made.suptitle(textwrap.fill(title, int(size[0] * _TITLE_LETTERS_PER_INCH)), x=0.01, ha="left")
    return made, made.subplots(rows, columns, **subplot_options)


def show(drawn: Figure, alt: str) -> None:
    """Show a figure in a notebook.

    Args:
        drawn: The figure.
        alt: A description of it, for readers who cannot see it.
    """
    png = io.BytesIO()
    drawn.savefig(png, format="png", dpi=_DPI)
    settings = {"alt": alt, "width": round(drawn.get_figwidth() * _SCREEN_PIXELS_PER_INCH)}
    display(
        {"image/png": base64.b64encode(png.getvalue()).decode("ascii"), "text/plain": alt},
        metadata={"image/png": settings},
        raw=True,
    )


def say(markdown: str) -> None:
    """Show a sentence of prose whose numbers the notebook has just computed.

    Args:
        markdown: The sentence, in Jupyter's Markdown.
    """
    display({"text/markdown": markdown, "text/plain": markdown}, raw=True)
