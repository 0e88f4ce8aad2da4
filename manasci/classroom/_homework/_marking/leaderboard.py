"""The page that the whole class sees. It shows no ids or emails."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence

from manasci._pages import render
from manasci.classroom._homework._marking.mark import (
    NO_ANSWER,
    NOT_MARKED,
    REFERENCE,
    Mark,
    standing,
)
from manasci.classroom._homework._marking.scores import WEIGHTS
from manasci.classroom._homework._students.key import Student
from manasci.records import name_key

_LONGEST_SHOWN = 80
_WORD = re.compile(r"[^\s,;:/()<>\[\]]+")


def class_page(marks: Sequence[Mark], shown: Mapping[Mark, str], *, own_puzzles: bool) -> str:
    """The leaderboard. It shows no spells, since a top scorer's are an optimum.

    Args:
        marks: Every row of the grades, the best first.
        shown: What `public_names` returns.
        own_puzzles: Whether each student had a different puzzle.

    Returns:
        The HTML.
    """
    entries = [mark for mark in marks if mark.pick]
    return render(
        "classroom/_homework/_marking/pages/leaderboard.html",
        weights=WEIGHTS,
        own_puzzles=own_puzzles,
        entries=entries,
        shown=shown,
        has_hand_ins=any(mark.model for mark in entries),
        has_players=any(mark.status == REFERENCE for mark in entries),
        waiting=sorted(name for mark, name in shown.items() if mark.status == NOT_MARKED),
        absent=sorted(name for mark, name in shown.items() if mark.status == NO_ANSWER),
    )


def public_names(marks: Sequence[Mark], roster: Sequence[Student] | None) -> dict[Mark, str]:
    """Choose the names for the class's page.

    Args:
        marks: Every row of the grades.
        roster: The class, if it is known.

    Returns:
        A name for each student's one result, and for each original player. Namesakes are numbered
        in the order of the roster, or else of the sheet.
    """
    results = standing(marks)
    in_sheet = sorted(results, key=lambda s: ((a := results[s].answer) and a.row) or 0)
    namesakes: dict[str, list[tuple[Mark, str]]] = defaultdict(list)
    for student in roster or in_sheet:
        name = _without_ids(student)[:_LONGEST_SHOWN] or "(no name given)"
        namesakes[name_key(name)].append((results[student], name))
    shown = {mark: mark.name for mark in marks if mark.status == REFERENCE}
    for group in namesakes.values():
        for number, (mark, name) in enumerate(group, 1):
            shown[mark] = f"{name} ({number})" if len(group) > 1 else name
    return shown


def _without_ids(student: Student) -> str:
    """The name as it was typed, less any email or id in it."""
    name, ids = student.name, student.ids.values()
    if (name in ids and "@" not in name) or re.fullmatch(r"\d+|[a-z]+[._][a-z._]*[a-z]{2}", name):
        return ""
    logins = {text.partition("@")[0].casefold() for text in ids}

    def public(found: re.Match[str]) -> str:
        word = found[0]
        # `ann` is a name, whoever has ann@example.org, unless it is written unlike the rest.
        is_name = word.isalpha() and (word.istitle() or name.islower() or name.isupper())
        is_login = word.casefold() in logins and (not is_name or f"({word})" in name)
        return "" if is_login or re.search(r"@|\d{3}|[^\W\d]\d", word) else word

    return re.sub(r"[(<\[]\s*[)>\]]", "", _WORD.sub(public, name)).strip(" ,;:/-")
