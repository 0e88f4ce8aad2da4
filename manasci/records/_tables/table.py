"""A table of text cells that knows where each one came from."""

import re
import warnings
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, DTypeLike, NDArray

from manasci._errors import InputError
from manasci._text import listed, quoted
from manasci.records import _limits
from manasci.records._cells.names import (
    can_be_name,
    header_key,
    merge_spellings,
    name_key,
)
from manasci.records._cells.numbers import decimal_marks, is_number, readings

# What people and programs put where a number is missing. It says nothing of a column's type.
NO_VALUE = {"", "-", "–", "—", "?", ".", "na", "n/a", "nan", "null", "none", "<na>"}
# What a spreadsheet shows in place of a formula that failed, in any language: #N/A, #REF!, #NV.
_SPREADSHEET_ERROR = re.compile(r"#\S+[!?]|#N/?[ABDV]|##+|Err:\d{3}")


class Table:
    """What `read_table` returns.

    `cells` is a DataFrame of categorical text, trimmed, with "" for a blank and never NaN. Its
    index is the row's number in the file, as a spreadsheet shows it. `columns` are the headers as
    written; a blank one becomes `(column C)` and a repeated one `Name (2)`, which `headers` maps
    back to `Name`. `source` names the file for messages, and `path` is the file, or None for a
    DataFrame.

    `text`, `numbers` and `names` convert columns and keep that index. They, and the caller's own
    checks, pass bad cells to `reject`, which raises an InputError. With `skip_bad_rows` it only
    marks the rows, and the caller ends with `drop_rejected`.
    """

    def __init__(
        self,
        source: str,
        headers: Sequence[str],
        columns: Sequence[pd.Categorical],
        rows: pd.Index,
        *,
        skip_bad_rows: bool = False,
        point_is_decimal: bool = True,
    ) -> None:
        self.source = source
        self.path: Path | None = None
        self.columns = _distinct(headers)
        self.cells = pd.DataFrame(dict(zip(self.columns, columns, strict=True)), index=rows)
        self.headers = dict(zip(self.columns, headers, strict=True))
        self._skip_bad_rows = skip_bad_rows
        self._point_is_decimal = point_is_decimal
        self._rejected = np.zeros(len(rows), dtype=bool)
        self._first_problem = ""
        self._numeric: dict[str, bool] = {}

    def __len__(self) -> int:
        return len(self.cells)

    def find(self, *headers: str) -> str | None:
        """Look for a column, in any case or spacing.

        Args:
            *headers: The headers that it may have, the preferred one first.

        Returns:
            The column's name, or None. Two columns under one header raise an InputError.
        """
        for header in headers:
            key = header_key(header)
            found = [name for name, text in self.headers.items() if header_key(text) == key]
            exact = [name for name in found if name_key(self.headers[name]) == name_key(header)]
            found = exact or found
            if len(found) > 1:
                raise InputError(
                    f"{self.source} has {len(found)} columns headed {quoted(found[0])}. "
                    "Rename or remove all but one."
                )
            if found:
                return found[0]
        return None

    def require(self, *headers: str) -> str:
        """As `find`, but a missing column raises an InputError.

        Args:
            *headers: The headers that it may have, the preferred one first.

        Returns:
            The column's name.
        """
        if (column := self.find(*headers)) is None:
            raise InputError(
                f"{self.source} has no column headed {quoted(headers[0])}. "
                f"Its columns are {listed(self.columns)}. Add or rename one."
            )
        return column

    def text(self, column: str) -> pd.Series:
        """Read a column as plain strings: `007` stays `007`, and `NA` stays `NA`.

        Args:
            column: One of `columns`.

        Returns:
            The cells, indexed by row number.
        """
        values = self.cells[column].array
        # Workbooks and Parquet store a repeated text once, so it is only here that it grows.
        if values.categories.str.len().to_numpy()[values.codes].sum() > _limits.TABLE_BYTES:
            raise _limits.too_large(self.source, _limits.TABLE_BYTES, unpacked=True)
        return pd.Series(values.categories.take(values.codes), self.cells.index, name=column)

    def is_numeric(self, column: str) -> bool:
        """Tell whether a column is meant to hold numbers.

        Args:
            column: One of `columns`.

        Returns:
            Whether at least half of its filled cells are numbers, so that the rest are mistakes.
        """
        if column not in self._numeric:
            numbers = others = 0
            for text, count in self._counts(column).items():
                if is_number(text):
                    numbers += count
                elif text.lower() not in NO_VALUE and not text.startswith("#"):
                    others += count
            self._numeric[column] = numbers > 0 and numbers >= others
        return self._numeric[column]

    def numbers(self, column: str, *, blank: float | None = None, gaps: bool = False) -> pd.Series:
        """Read a column as numbers, and reject the cells that are not.

        Args:
            column: One of `columns`.
            blank: The value of an empty cell, such as 0 or NaN. By default it is rejected.
            gaps: Whether an empty cell, `NA`, `-` and the like are accepted as NaN.

        Returns:
            int64 if every value is whole, and float64 otherwise. Rejected cells are NaN.
        """
        texts, codes = self._coded(column)
        point, comma = np.array([readings(text) for text in texts]).reshape(-1, 2).T
        values = np.array(np.where(np.isnan(point), comma, point), dtype=float)
        unclear = np.abs(point - comma) > 0
        if unclear.any() and (mark := self._decimal_mark(texts, point, comma)):
            values[unclear] = (point if mark == "." else comma)[unclear]
        elif unclear.any():
            values[unclear] = np.nan
            self.reject(
                column,
                unclear[codes],
                "is ambiguous: the mark could be a decimal or a thousands separator. "
                "Write it with no thousands separator, or with other than three decimals",
            )
        bad = np.isnan(values) & ~unclear
        if gaps:
            bad[bad] = [texts[at].lower() not in NO_VALUE for at in np.flatnonzero(bad)]
        if blank is not None and "" in texts:
            values[texts.index("")], bad[texts.index("")] = blank, False
        self.reject(column, bad[codes], "is not a number. Correct it or remove the row")
        return whole_if_possible(pd.Series(values[codes], self.cells.index, name=column))

    def names(self, columns: Sequence[str], *, limit: int = _limits.NAMES) -> pd.DataFrame:
        """Read columns as names, each in its commonest spelling across them all.

        Args:
            columns: Some of `columns`.
            limit: The most different names to accept.

        Returns:
            Categorical columns with the same sorted categories, and NaN for a blank.
        """
        self.reject_errors(columns)
        counts: Counter[str] = Counter()
        for column in columns:
            counts.update(self._counts(column))
        del counts[""]
        too_many = _limits.too_many(self.source, limit, f"different names under {listed(columns)}")
        if len(counts) > 20 * limit:  # More than spelling can explain, so spare the merging.
            raise too_many
        spelling = merge_spellings({text: n for text, n in counts.items() if can_be_name(text)})
        for text in spelling:  # A stray full stop does not make a new name.
            if text.endswith(".") and text[:-1] in spelling and counts[text[:-1]] > counts[text]:
                spelling[text] = spelling[text[:-1]]
        names = pd.Index(sorted(set(spelling.values()) - {""}), dtype=str)
        if len(names) > limit:
            raise too_many
        merged = {}
        for column in columns:
            texts, codes = self._coded(column)
            self.reject(
                column,
                np.array([bool(text) and text not in spelling for text in texts], bool)[codes],
                f"is not a name. Use at most {_limits.NAME_LENGTH} characters and no control codes",
            )
            recoded = names.get_indexer([spelling.get(text, "") for text in texts])
            merged[column] = pd.Categorical.from_codes(recoded[codes], names)
        return pd.DataFrame(merged, index=self.cells.index)

    def reject(self, column: str | None, bad: ArrayLike, problem: str) -> None:
        """Raise an InputError about some rows, or mark them if bad rows are skipped.

        Args:
            column: The column that is at fault, or None for the whole row.
            bad: A mask that is true for the bad rows.
            problem: The rest of a sentence about the cell's value ("is not a number. Correct
                it"), or about "this row" if `column` is None.
        """
        mask = np.asarray(bad, dtype=bool)
        if not mask.any():
            return
        first = int(mask.argmax())
        place = f"{self.source}, row {self.cells.index[first]}"
        if column is None:
            start = next(filter(None, self.cells.iloc[first]), "")
            subject = f"this row, which starts {quoted(start, 30)}," if start else "this row"
        else:
            place += f", column {quoted(column)}"
            value = self.cells[column].iloc[first]
            subject = quoted(value) if value else "an empty cell"
        message = f"{place}: {subject} {problem.rstrip('.')}."
        if not self._skip_bad_rows:
            count = int(mask.sum())
            raise InputError(message + (f" {count:,} rows have this problem." if count > 1 else ""))
        self._rejected |= mask
        self._first_problem = self._first_problem or message

    def reject_errors(self, columns: Iterable[str]) -> None:
        """Reject the cells that hold a spreadsheet's error, such as `#N/A`.

        Args:
            columns: The columns that are in use. An error anywhere else does no harm.
        """
        for column in columns:
            texts, codes = self._coded(column)
            is_error = [bool(_SPREADSHEET_ERROR.fullmatch(text)) for text in texts]
            problem = "is a spreadsheet's error. Correct it or remove the row"
            self.reject(column, np.array(is_error, bool)[codes], problem)

    def drop_rejected(self, frame: pd.DataFrame) -> pd.DataFrame:
        """Leave out the rows that `reject` has marked, with a warning if there are any.

        Args:
            frame: A DataFrame that has this table's rows.

        Returns:
            The other rows. The count of those left out is in `attrs["skipped_rows"]`.
        """
        skipped = int(self._rejected.sum())
        if skipped and skipped == len(self):
            raise InputError(f"Every row is bad. {self._first_problem}")
        if skipped:
            warnings.warn(
                f"Skipped {skipped:,} bad row{'s' * (skipped > 1)} of {len(self):,}, "
                f"such as {self._first_problem}",
                stacklevel=2,
            )
        kept = frame[~self._rejected].copy() if skipped else frame.copy(deep=False)
        kept.attrs["skipped_rows"] = skipped
        return kept

    def _coded(self, column: str) -> tuple[list[str], NDArray[np.integer]]:
        values = self.cells[column].array
        return values.categories.tolist(), values.codes

    def _counts(self, column: str) -> dict[str, int]:
        texts, codes = self._coded(column)
        counts = np.bincount(codes, minlength=len(texts)).tolist()
        return {text: count for text, count in zip(texts, counts, strict=True) if count}

    def _decimal_mark(self, texts: list[str], point: NDArray, comma: NDArray) -> str | None:
        """The decimal mark in a column that has `1.234` or `1,234`, or None if nothing shows it.

        The column's other numbers decide, or else those in the rest of the file.
        """
        marks = decimal_marks(texts)
        # The decimal reading is the smaller, so this finds the unclear numbers that have a point.
        with_point, with_comma = np.abs(point) < np.abs(comma), np.abs(point) > np.abs(comma)
        if self._point_is_decimal and with_point.any():
            return None if "," in marks or (with_comma.any() and not marks) else "."
        marks = marks or self._marks_in_file
        return next(iter(marks)) if len(marks) == 1 else None

    @cached_property
    def _marks_in_file(self) -> set[str]:
        numeric = filter(self.is_numeric, self.columns)
        return decimal_marks(text for column in numeric for text in self._coded(column)[0])


def per_row(
    cells: pd.Series | pd.Categorical, read: Callable[[str], object], dtype: DTypeLike = float
) -> NDArray:
    """What `read` makes of each cell. It is called once for each different text."""
    coded = pd.Categorical(cells)
    return np.array([read(text) for text in coded.categories.tolist()], dtype=dtype)[coded.codes]


def whole_if_possible(numbers: pd.Series) -> pd.Series:
    values = numbers.to_numpy()
    whole = (np.abs(values) < 2**53).all() and (values == np.round(values)).all()
    return numbers.astype("int64") if whole else numbers


def _distinct(headers: Sequence[str]) -> list[str]:
    names: dict[str, None] = {}
    copies: Counter[str] = Counter()
    for header in headers:
        name = header
        while name in names:
            copies[header] += 1
            name = f"{header} ({copies[header] + 1})"
        names[name] = None
    return list(names)
