"""Figures and formulas, measured in real browsers at a phone's width."""

import base64
import io
import os
import shutil
import subprocess

import numpy as np
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output
from PIL import Image

from manasci.classroom import Lesson
from manasci.reporting import _pages
from manasci.reporting._cells import notebook_html

PHONE = {"width": 390, "height": 700}
LONG_FORMULA = (
    r"$$P(\text{win}) = \sum_{t \ge 1} \left( S_R(t-1) - S_R(t) \right) "
    r"\frac{S_M(t-1) + S_M(t)}{2} + (\text{Fire} + \text{Water} + \text{Earth} + \text{Air})$$"
)
# Large and in colours that nothing else has, so that a screenshot shows each part.
ROOT = r'<p style="font-size: 60px; color: #f00">$\sqrt{\color{#0000ff}{n}}$</p>'


def page_of(folder, *cells):
    lesson = Lesson(1, folder / "01-one.ipynb")
    body = notebook_html(new_notebook(cells=list(cells)), folder, hide_code=True)
    rendering = _pages.Rendering(body, "0", "0", hide_code=False)
    site = _pages.site([lesson], {lesson: rendering}, data_checksum="0", student=False)
    (path := folder / "page.html").write_text(site["01-one.html"], encoding="utf-8")
    return path.as_uri()


def picture(pixels, **settings):
    png = io.BytesIO()
    Image.new("RGB", (pixels, 50)).save(png, "png")
    data = {"image/png": base64.b64encode(png.getvalue()).decode()}
    output = new_output("display_data", data, metadata={"image/png": settings})
    return new_code_cell("draw()", outputs=[output])


def assert_the_bar_clears_the_letter(screenshot):
    pixels = np.asarray(Image.open(screenshot).convert("RGB")).astype(int)
    radical, letter = (
        np.abs(pixels - colour).sum(axis=2) < 90 for colour in ((255, 0, 0), (0, 0, 255))
    )
    letter_rows = np.flatnonzero(letter.any(axis=1))
    bar_rows = np.flatnonzero(radical[:, letter.any(axis=0)].all(axis=1))
    assert letter_rows.min() - bar_rows.max() > len(letter_rows) / 3


def test_figures_are_whole_until_a_tap_enlarges_them(chromium, tmp_path):
    page = chromium.new_page(viewport=PHONE, has_touch=True)
    page.goto(page_of(tmp_path, picture(1350, width=828), picture(640), picture(200)))

    def widths():
        return [round(image.bounding_box()["width"]) for image in page.locator("img").all()]

    whole = widths()
    assert max(whole) < PHONE["width"] and whole[2] < 250
    cues = "all => all.map(figure => getComputedStyle(figure, '::after').height !== '0px')"
    assert page.locator("figure").evaluate_all(cues) == [True, True, False]
    page.locator("img").first.tap()
    assert widths() == [828, *whole[1:]]
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    page.locator("img").first.tap(position={"x": 20, "y": 10})
    assert widths() == whole


def test_a_wide_table_scrolls_and_does_not_wrap_to_a_word_a_line(chromium, tmp_path):
    row = "|A spell that wins when the day has a lot of Fire" + "|83.5%" * 8
    page = chromium.new_page(viewport=PHONE)
    page.goto(page_of(tmp_path, new_markdown_cell(f"{'|a' * 9}\n{'|-' * 9}\n{row}")))
    line = page.locator("thead th").first.bounding_box()["height"]
    assert page.locator("td").first.bounding_box()["height"] < 2.5 * line
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]


def test_formulas_wrap_and_bring_their_own_font(chromium, tmp_path):
    page = chromium.new_page(viewport=PHONE)
    page.goto(page_of(tmp_path, new_markdown_cell(ROOT), new_markdown_cell(LONG_FORMULA)))
    fonts = page.evaluate("document.fonts.ready.then(all => [...all].map(font => font.status))")
    assert fonts == ["loaded"]
    equation = page.locator(".equation")
    assert equation.evaluate("box => box.scrollWidth - box.clientWidth") == 0
    assert_the_bar_clears_the_letter(io.BytesIO(page.screenshot()))
    on_a_phone = equation.bounding_box()["height"]
    page.set_viewport_size({"width": 1280, "height": 700})
    assert equation.bounding_box()["height"] < on_a_phone * 0.7


def test_a_square_root_is_clear_in_firefox(tmp_path):
    firefox = shutil.which("firefox-esr") or shutil.which("firefox")
    if firefox is None:
        pytest.skip("no Firefox on PATH")
    address, screenshot = page_of(tmp_path, new_markdown_cell(ROOT)), tmp_path / "page.png"
    (profile := tmp_path / "profile").mkdir()
    options = ["--headless", "--offline", "--profile", profile, "--window-size=390,700"]
    subprocess.run(
        [firefox, *options, "--screenshot", screenshot, address],
        env=os.environ | {"HOME": str(tmp_path)},
        check=True,
        capture_output=True,
        timeout=120,
    )
    assert_the_bar_clears_the_letter(screenshot)
