import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib.colors import is_color_like, to_rgb

from manasci import plots
from manasci.plots import _style
from manasci.puzzle import PUBLISHED

OKABE_ITO = {
    _style.BLUE,
    _style.ORANGE,
    _style.GREEN,
    _style.RED,
    _style.SKY,
    _style.PURPLE,
    _style.BLACK,
}
NAMES = st.lists(
    st.sampled_from([*PUBLISHED.book.elements, "hidden"]) | st.text(max_size=4),
    max_size=40,
    unique_by=str.casefold,
)


@settings(derandomize=True, deadline=None, max_examples=60)
@given(NAMES)
def test_no_two_elements_share_a_colour_and_the_first_seven_are_colour_blind_safe(names):
    colours = list(plots.element_colours(names).values())
    assert all(map(is_color_like, colours))
    assert len(np.unique([to_rgb(colour) for colour in colours], axis=0)) == len(names)
    assert set(colours[:7]) <= OKABE_ITO


def test_the_published_elements_have_their_usual_colours():
    colours = plots.element_colours(PUBLISHED.book.elements)
    assert (colours["fire"], colours["water"]) == (_style.RED, _style.BLUE)
    assert colours["dark"] == plots.element_colours(["hidden"])["hidden"] == _style.BLACK


def test_a_shown_figure_records_its_description_and_its_width(monkeypatch):
    shown = {}
    monkeypatch.setattr(_style, "display", lambda data, metadata, raw: shown.update(metadata))
    drawn, _ = _style.figure("A finding", size=(4, 2))
    plots.show(drawn, "Words")
    settings = shown["image/png"]
    assert settings["alt"] == "Words"
    assert 350 < settings["width"] < 400
