"""Dates and times as people, forms and spreadsheets write them."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from manasci.records._numbers import parse_number

# How each month's name starts, without accents, in the languages that docs/files.md lists.
_MONTHS = [
    re.compile(rf"(?:{starts})\w{{0,7}}")
    for starts in (
        "jan|ene|gen|stycz|led(en|na)?$|янв",
        "feb|fev|lut(y|ego)?$|unor|фев",
        "mar(?!t[ei][sd]|di)|mrz|mrt|maa?rt|maer|brez(en|na)?$|мар",
        "apr|avr|abr|kwie|dub(en|na)?$|апр",
        "may|mai|mei|mag|maja?$|kvet|ма[яи]",
        "jun|juin|giu|czerw|cerv(?!en[ce])|июн",
        "jul|juil|lug|lip(iec|ca)?$|cerven[ce]|июл",
        "aug|aou|ago|sierp|srp|авг",
        "sep|set|wrze|zari|сен",
        "oct|okt|ott|out|pazdz|rij(en|na)?$|окт",
        "nov|listop|ноя",
        "dec|dez|dic|grud|prosi|дек",
    )
]
_HOURS_AHEAD = {"bst": 1, "cet": 1, "cest": 2, "mez": 1, "mesz": 2, "eet": 2, "eest": 3}
_HOURS_AHEAD |= {"est": -5, "edt": -4, "cst": -6, "cdt": -5, "mst": -7, "mdt": -6}
_HOURS_AHEAD |= {"pst": -8, "pdt": -7, "aest": 10, "aedt": 11, "nzst": 12, "nzdt": 13}
_TIME = re.compile(
    r"(?<![\d:])(?P<hour>\d\d?)"
    r"(?:[:h](?P<minute>\d\d)(?::(?P<second>\d\d(?:[.,]\d+)?))?|(?= ?[ap]\.? ?m\b))"
    r" ?(?:(?P<half>[ap])\.? ?m\b\.?)? ?(?P<zone>(?:gmt|utc|z)\b|[a-z]{3,4}\b)? ?"
    r"(?:(?P<sign>[-+−])(?P<hours>\d\d?):?(?P<minutes>\d\d)?\b)?"
)
_DOTTED_TIME = re.compile(r"(?<=\d{4} )(?:klo |kl\.? )?(\d\d?)\.(\d\d)(?:\.(\d\d))?\b")
_HALF_FIRST = re.compile(r"(?:(上午|午前|오전)|下午|午後|오후) ?([\d:]+)")
_ISO = r"(?:1[7-9]|2[01])\d\d-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d(?:\.\d+)?)?Z?)?"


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
        texts: The cells. Numbers are read as 20240131, as a spreadsheet's serial number, or as
            Unix seconds or milliseconds, so pass numbers only if the header says they are dates.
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
    plain = np.asarray(distinct.str.fullmatch(_ISO), dtype=bool)
    readings = np.full((len(distinct), 2), "NaT", dtype="datetime64[ms]")
    quick = pd.to_datetime(distinct[plain], format="ISO8601", utc=True, errors="coerce")
    readings[plain] = quick.tz_localize(None).to_numpy()[:, None]
    for at, text in zip(np.flatnonzero(~plain), distinct[~plain], strict=True):
        readings[at] = _readings(text)
    by_day, by_month = readings[codes].T
    if day_first is None:
        unread_by_day, unread_by_month = np.isnat(readings).sum(axis=0)
        only_day, only_month = (np.isnat(readings) & ~np.isnat(readings[:, ::-1])).any(axis=0)
        if only_day == only_month and not np.array_equal(by_day, by_month, equal_nan=True):
            return Dates(by_day, by_month)  # Neither order is ruled out, or both are.
        day_first = unread_by_day <= unread_by_month
    return Dates(by_day if day_first else by_month)


def _readings(text: str) -> list[datetime | None]:
    """The moment if the day comes first, and if the month does."""
    if len(text) > 80:
        return [None, None]
    if not np.isnan(number := parse_number(text)):
        return [_from_number(number)] * 2
    text = _HALF_FIRST.sub(lambda found: f" {found[2]} {'am' if found[1] else 'pm'}", text)
    letters = unicodedata.normalize("NFKD", text.lower())
    text = " ".join("".join(c for c in letters if not unicodedata.combining(c)).split())
    text = _DOTTED_TIME.sub(lambda found: ":".join(filter(None, found.groups())), text)
    time = timedelta()
    if clock := _TIME.search(text):
        if int(clock["hour"]) > 24 or int(clock["minute"] or 0) > 59:
            return [None, None]
        time = _time_in_utc(clock)
        text = f"{text[: clock.start()]} {clock['zone'] or ''} {text[clock.end() :]}"
    numbers = re.findall(r"[0-9]+", text)
    names = re.findall(r"[a-zа-я]{3,}", text)
    months = [at for name in names for at, month in enumerate(_MONTHS, 1) if month.fullmatch(name)]
    if months and len(numbers) == 2:
        day, year = numbers[::-1] if len(numbers[0]) == 4 else numbers
        return [_moment(year, months[-1], day, time)] * 2
    if len(numbers) == 1 and len(numbers[0]) == 8 and clock:
        numbers = [numbers[0][:4], numbers[0][4:6], numbers[0][6:]]
    if len(numbers) != 3:
        return [None, None]
    first, second, third = numbers
    if len(first) == 4:
        return [_moment(first, int(second), third, time)] * 2
    return [_moment(third, int(second), first, time), _moment(third, int(first), second, time)]


def _time_in_utc(clock: re.Match[str]) -> timedelta:
    hour = int(clock["hour"])
    if clock["half"]:
        hour = hour % 12 + (12 if clock["half"] == "p" else 0)
    ahead = 60 * _HOURS_AHEAD.get(clock["zone"], 0)
    if clock["sign"]:
        ahead = 60 * int(clock["hours"]) + int(clock["minutes"] or 0)
        ahead = ahead if clock["sign"] == "+" else -ahead
    seconds = parse_number((clock["second"] or "0").replace(",", "."))
    return timedelta(hours=hour, minutes=int(clock["minute"] or 0) - ahead, seconds=seconds)


def _moment(year: str, month: int, day: str, time: timedelta) -> datetime | None:
    if len(year) not in (2, 4):
        return None
    century = 0 if len(year) == 4 else 2000 if int(year) < 69 else 1900
    try:
        return datetime(century + int(year), month, int(day)) + time
    except (ValueError, OverflowError):
        return None


def _from_number(number: float) -> datetime | None:
    if 1800_00_00 < number < 2200_00_00 and number.is_integer():
        digits = str(int(number))
        return _moment(digits[:4], int(digits[4:6]), digits[6:], timedelta())
    if 10_000 < number < 80_000:  # A spreadsheet counts days.
        return datetime(1899, 12, 30) + timedelta(seconds=round(number * 86_400))
    for per_second in (1, 1_000):
        if 1e8 < number / per_second < 5e9:
            return datetime(1970, 1, 1) + timedelta(seconds=number / per_second)
    return None
