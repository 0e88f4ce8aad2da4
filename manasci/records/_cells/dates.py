"""Dates and times as people, forms and spreadsheets write them."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from manasci.records._cells.numbers import parse_number

_LANGUAGES = ["en", "de", "nl", "fr", "es", "pt", "it", "pl", "cs", "ru", "zh", "ja", "ko"]
_ISO = r"(?:1[7-9]|2[01])\d\d-(?:0\d|1[0-2])-\d\d(?:[T ][\d:.]+Z?)?"
# pandas reads these far faster than dateparser, which matters in a long log.
_USUAL_FORMATS = [
    day + time
    for day in ("%Y-%m-%d", "%d %b %Y", "%d-%b-%y", "%b %d, %Y", "%d %B %Y", "%B %d, %Y")
    for time in ("", " %H:%M", " %H:%M:%S", " %I:%M %p", " %I:%M:%S %p")
]
_IN_FIGURES = re.compile(r"(?<![\d:])(\d{1,4})[-/., ]{1,2}(\d\d?)[-/., ]{1,2}(\d{1,4})(?![\d:])")
_DOTTED_TIME = re.compile(r"(?<=\d{4} )(?:klo |kl\.? )?(\d\d?)\.(\d\d)(?:\.(\d\d))?\b")
# A zone's name at the end is removed. pandas cannot read UTC there, nor dateparser Europe/Dublin.
_ZONE_NAME = re.compile(r" (UTC|GMT|[A-Z][a-z]+/[A-Z]\w+)$")


@dataclass(frozen=True)
class Dates:
    """A column of dates, as `parse_dates` read it.

    Attributes:
        values: One for each text, in UTC if it names a zone. NaT where it is not a date.
        alternative: The month-first reading, if it fits as well as the day-first one in
            `values` and differs from it. Otherwise None.
    """

    values: NDArray[np.datetime64]
    alternative: NDArray[np.datetime64] | None = None

    @property
    def ambiguous(self) -> bool:
        """Whether nothing in the column says if 3/4 is in March or in April."""
        return self.alternative is not None


def parse_dates(texts: Iterable[str], *, day_first: bool | None = None) -> Dates:
    """Read a column of dates, with or without times, in any usual spelling.

    Args:
        texts: The cells. Pass them only if the header says that they are dates or times, since
            13.1.10 is read as a date, and so are 20240131, a spreadsheet's serial number, and
            Unix seconds or milliseconds.
        day_first: Whether 3/4/2024 is 3 April. By default the other cells decide, as one 25/4/2024
            does. A year of four digits at the start is always followed by the month.

    Returns:
        The dates, and the other reading if the column allows two.

    >>> dates = parse_dates(["3/4/2024 2:05 PM", "25 April 2024"])
    >>> print(dates.values[0], dates.alternative[0])
    2024-04-03T14:05:00.000 2024-03-04T14:05:00.000
    >>> parse_dates(["3/4/2024", "25/4/2024"]).ambiguous
    False
    """
    codes, distinct = pd.factorize(pd.Series(list(texts), dtype=object).fillna("").astype(str))
    spellings = np.column_stack([distinct, distinct])
    for at in np.flatnonzero(~np.asarray(distinct.str.fullmatch(_ISO), dtype=bool)):
        spellings[at] = _spellings(spellings[at, 0])
    readings = _moments(spellings.ravel()).reshape(-1, 2)
    by_day, by_month = readings[codes].T
    if day_first is None:
        unread_by_day, unread_by_month = np.isnat(readings).sum(axis=0)
        only_day, only_month = map(np.any, (np.isnat(readings) & ~np.isnat(readings[:, ::-1])).T)
        if only_day == only_month and not np.array_equal(by_day, by_month, equal_nan=True):
            return Dates(by_day, by_month)  # Neither order is ruled out, or both are.
        day_first = unread_by_day <= unread_by_month
    return Dates(by_day if day_first else by_month)


def _spellings(text: str) -> tuple[str, str]:
    """Rewrite a date in figures with its year first, in two ways: day first, and month first.

    The libraries treat an order only as a preference. Asked for the day first, they would still
    read 4/13 as 13 April, and not say so.
    """
    if len(text) > 80:
        return "", ""
    if not np.isnan(number := parse_number(text)):
        return (_from_number(number),) * 2
    text = _ZONE_NAME.sub("", " ".join(text.split()))
    text = _DOTTED_TIME.sub(lambda found: ":".join(filter(None, found.groups())), text)
    if not (found := _IN_FIGURES.search(text)):
        return text, text

    def spelt(year: str, month: str, day: str) -> str:
        if len(year) not in (2, 4) or int(month) > 12:
            return ""
        century = "" if len(year) == 4 else "20" if int(year) < 69 else "19"
        return f"{text[: found.start()]}{century}{year}-{month:0>2}-{day:0>2}{text[found.end() :]}"

    first, second, third = found.groups()
    if len(first) == 4:
        return (spelt(first, second, third),) * 2
    return spelt(third, second, first), spelt(third, first, second)


def _from_number(number: float) -> str:
    """The date that a number stands for: 20240131, a spreadsheet's days, or Unix time. Or ""."""
    if 1800_00_00 < number < 2200_00_00 and number.is_integer():
        return _spellings(re.sub(r"(....)(..)(..)", r"\1-\2-\3", str(int(number))))[0]
    if 10_000 < number < 80_000:  # A spreadsheet counts days.
        return str(datetime(1899, 12, 30) + timedelta(seconds=round(number * 86_400)))
    for per_second in (1, 1_000):
        if 1e8 < number / per_second < 5e9:
            return str(datetime(1970, 1, 1) + timedelta(seconds=number / per_second))
    return ""


def _moments(spellings: NDArray[np.object_]) -> NDArray[np.datetime64]:
    """The moment that each text names, or NaT. Each different text is read once."""
    codes, texts = pd.factorize(pd.Index(spellings, dtype=object))
    moments = np.full(len(texts), "NaT", dtype="datetime64[ms]")
    # pandas would also take "now" and "2026" for dates.
    has_digits = np.asarray(texts.str.contains(r"\d"), dtype=bool)
    is_iso = np.asarray(texts.str.match(r"\d{4}-\d\d-\d\d|\d{8} "), dtype=bool)
    # pandas 2 lends a time's zone to the next time that has none, so the two kinds are read apart.
    has_zone = np.asarray(texts.str.contains(r":.*[-+]"), dtype=bool)
    groups = [("ISO8601", is_iso & has_zone), ("ISO8601", is_iso & ~has_zone)]
    for form, may_fit in groups + [(form, has_digits) for form in _USUAL_FORMATS]:
        unread = np.isnat(moments) & may_fit
        read = pd.to_datetime(texts[unread], format=form, utc=True, errors="coerce")
        moments[unread] = read.tz_localize(None).to_numpy()
    for at in np.flatnonzero(np.isnat(moments) & has_digits):
        order = "YMD" if re.match(r"\D*\d{4}", texts[at]) else "DMY"
        moments[at] = _parser(order).get_date_data(texts[at]).date_obj
    return moments[codes]


@cache
def _parser(order: str) -> Any:
    from dateparser import DateDataParser

    whole_dates = {"PARSERS": ["absolute-time"], "STRICT_PARSING": True, "DATE_ORDER": order}
    in_utc = {"TIMEZONE": "UTC", "TO_TIMEZONE": "UTC", "RETURN_AS_TIMEZONE_AWARE": False}
    return DateDataParser(languages=_LANGUAGES, settings=whole_dates | in_utc)
