"""Writing CSV in which a spreadsheet will not run anyone's text as a formula."""

import csv
import io
import re

import pandas as pd

# The guard is a leading apostrophe. Text that looks guarded already gets another guard, so that
# reading can always take one off.
# A lone dash is no formula, and a course site expects its own back as it wrote it.
_NEEDS_GUARD = re.compile(r"(?!-\Z)'*[=+\-@\t\r]")


def csv_text(frame: pd.DataFrame) -> str:
    """Write a table as CSV that is safe to open in a spreadsheet.

    Args:
        frame: The table. Its index is not written.

    Returns:
        The CSV. Text that a spreadsheet would run gets a leading apostrophe, which `read_table`
        removes. Text beyond ASCII brings a byte-order mark, without which Excel garbles it.
    """
    out = io.StringIO()
    writer = csv.writer(out)
    writer.writerow(map(_guarded, frame.columns))
    filled = frame.astype(object).where(frame.notna(), "")
    writer.writerows(map(_guarded, row) for row in filled.itertuples(index=False, name=None))
    text = out.getvalue()
    return text if text.isascii() else "\ufeff" + text


def _guarded(value: object) -> str:
    text = str(value)
    return "'" + text if _NEEDS_GUARD.match(text) and not pd.api.types.is_number(value) else text


def is_guarded(text: str) -> bool:
    return text.startswith("'") and _NEEDS_GUARD.match(text) is not None
