"""What a sheet says about when each of its rows was handed in."""

import re

import numpy as np
from numpy.typing import NDArray

from manasci.classroom._homework._collecting.answer import When, seconds
from manasci.records import Table, header_key, words

_ATTEMPT = re.compile(
    r"(attempts?|try|version|revision|submission|versuch|tentative|intento|poging)"
    r"(number|num|no|nr)?"
)
# A time's header is made of these words alone, or is a short one that ends as `Entry date` does.
_FINISHED = re.compile(
    r"timestamp|stamp|submitted|submission|submit|completed|completion|finish(ed)?|handed|turned|"
    r"received|end(ed)?|modified|updated|edited|answered|recorded|attempt|zeitstempel|beendet|"
    r"abgegeben|eingereicht|abgabe(datum|zeit)?|fertigstellung(szeit)?|horodat(eur|age)|"
    r"termin[ée]|fin|temporal|tiempo|finaliza(do|ción)|conclusão|carimbo|tijdstempel|voltooien|"
    r"tids?st[eä]mpel|aikaleima|completamento|cronologiche|sygnatura|značka|отметка|"
    r"タイムスタンプ|时间戳|時間戳記?|타임스탬프"
)
_STARTED = re.compile(r"start|creat|beg[io]n|commenc|début|comenz|inicio")
_ANY_TIME = re.compile(
    r"date|time|datetime|created|sent|saved|uploaded|start(ed)?|when|datum|(uhr|start)?zeit|"
    r"begonnen|heure|commencé|début|fecha|hora|comenzado|inicio|data|ora|(begin)?tijd|tid|aika|"
    r"czas(owa)?|čas(ová)?|дата|врем(я|ени)|日時|日期|时间|時間"
)
_NAMED_TIME = re.compile(
    r"(?!due|birth|deadline|exam|test|study|total|enrol|access|grad)\w+ (date|time)|timestamp \w+"
)
_FILLER = {"on", "at", "in", "of", "and", "day", "last", "utc", "gmt", "local", "response", "form"}
_FILLER |= {"am", "le", "de", "el", "marca", "informazioni", "di", "van"}
_CLOCK = r"\d\d?([:.h]\d\d)*\s?([AaPp]\.?[Mm]\.?)?"


def is_response_number(table: Table, column: str) -> bool:
    """Whether an `ID` column counts the responses, as in Microsoft Forms, and is no student's."""
    following = table.columns[table.columns.index(column) + 1 :][:2]
    has_times = sum(map(_is_time_header, following)) == 2 and _is_finish(following[1])
    has_times |= bool({"starttime", "completiontime"} & set(map(header_key, table.columns)))
    return header_key(column) == "id" and table.is_numeric(column) and has_times


def find_order(
    table: Table, skip: list[str], day_first: bool | None
) -> tuple[dict[int, When], list[str]]:
    """Each row's `When`, by row number, and the columns that tell it.

    An attempt number and the time of handing in are firm. Other times and a response number break
    their ties. A sheet with none of these is taken to be in order.
    """
    columns = [
        c for c in table.columns if c not in skip and table.text(c).str.contains(r"\d").any()
    ]
    counters = [column for column in columns if is_response_number(table, column)]
    attempts = [c for c in columns if _is_attempt(table, c)]
    timed = [c for c in columns if _is_time_header(c) and c not in attempts]
    dates, clocks = _dates_and_clocks(table, timed)
    times = _times(table, dates, clocks, day_first)
    firm = [*(_numbers(table, c) for c in attempts), *(times[0] if times else ())]
    weak = [clue for pair in times[1:] for clue in pair] + [_numbers(table, c) for c in counters]
    rows, read = table.cells.index.tolist(), [*attempts, *dates, *clocks, *counters]
    if not read:
        weak = [np.array(rows)[:, None]]
    order = {
        row: When(*(tuple(tuple(clue[at].tolist()) for clue in kind) for kind in (firm, weak)))
        for at, row in enumerate(rows)
    }
    return order, read


def _dates_and_clocks(table: Table, timed: list[str]) -> tuple[list[str], list[str]]:
    """Split columns into those of dates and those of a time of day alone.

    The dates of handing in come first, and those of starting come last.
    """
    clocks = [c for c in timed if table.text(c).str.fullmatch(f"({_CLOCK})?").mean() > 0.5]
    dates = sorted(
        (c for c in timed if c not in clocks),
        key=lambda c: (bool(_STARTED.search(c.lower())), not _is_finish(c)),
    )
    return dates, clocks


def _times(
    table: Table, dates: list[str], clocks: list[str], day_first: bool | None
) -> list[list[NDArray]]:
    """Two clues for each column of dates: the date, and the date with its column of clock times."""
    times = []
    for column in dates:
        # Times that cannot be read still count: the rows of such a sheet need not be in order.
        days = seconds(table.text(column), day_first)
        own = [c for c in clocks if _qualifiers(c) in (_qualifiers(column), set())]
        clock = seconds("1 Jan 1970 " + table.text(own[0]).replace("", "?")) if own else np.nan
        times.append([days, days + clock])
    return times


def _is_attempt(table: Table, column: str) -> bool:
    return bool(_ATTEMPT.fullmatch(header_key(column))) and bool(
        2 * np.isfinite(_numbers(table, column)).sum() > (table.text(column) != "").sum()
    )


def _numbers(table: Table, column: str) -> NDArray:
    """Read a column of counts, so that "2", "Attempt 2" and "2 of 3" all give 2."""
    form = r"^\D{0,12}([0-9]{1,9})(?:[.,]0+|\w\w| ?(?:of|/) ?\d+)?$"
    return table.text(column).str.extract(form).astype(float).to_numpy()


def _header_words(header: str) -> set[str]:
    return set(words(re.sub(r"\(.*\)", "", header))) - _FILLER


def _is_time_header(header: str) -> bool:
    said = _header_words(header)
    is_plain = all(_FINISHED.fullmatch(word) or _ANY_TIME.fullmatch(word) for word in said)
    return (bool(said) and is_plain) or bool(_NAMED_TIME.fullmatch(" ".join(words(header))))


def _is_finish(header: str) -> bool:
    return any(map(_FINISHED.fullmatch, words(header))) and "start" not in header.lower()


def _qualifiers(header: str) -> set[str]:
    """The words that say which moment a header is about, such as `end` or `start`.

    They pair `End time` with `End date`, and not with `Start date`.
    """
    return {word[:5] for word in words(header) if _FINISHED.fullmatch(word) or "start" in word}
