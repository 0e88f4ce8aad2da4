"""A table on a page: numbers to the right, and text that stays readable on a phone."""

import re

from bs4 import Tag

_NUMBER = re.compile(r"[-+−]?[\d.,]+(e[-+]?\d+)?%?|nan|-?inf|[-–—]|\.\.\.|", re.I)
# In letters. On a phone, a column is this wide before its text wraps, and the table then scrolls.
_ROOM_FOR_TEXT = 24
_ROOM_FOR_A_HEADER = 12


def lay_out(table: Tag) -> None:
    """Mark a table's columns for the style sheet, and put the table in a box that scrolls."""
    del table["border"]
    # Counted from the right, because merged labels on the left make rows differ in length.
    rows = [row.select("td, th")[::-1] for row in table.select("tr")]
    for place in range(max(map(len, rows), default=0)):
        column = [row[place] for row in rows if place < len(row)]
        values = [cell.get_text().strip() for cell in column if cell.name == "td"]
        if any(values) and all(_NUMBER.fullmatch(value) for value in values):
            for cell in column:
                cell["class"] = " ".join([*cell.get_attribute_list("class"), "number"])
        widest = max(column, key=_room)
        if " " in widest.get_text().strip():
            widest["style"] = f"--room: {_room(widest)}ch; {widest.get('style', '')}".rstrip()
    table.wrap(Tag(name="div", attrs={"class": "table", "tabindex": "0"}))


def _room(cell: Tag) -> int:
    most = _ROOM_FOR_A_HEADER if cell.find_parent("thead") else _ROOM_FOR_TEXT
    return min(len(cell.get_text().strip()), most)
