"""`assign` and `grade`: a puzzle for each student, and their marks."""

from pathlib import Path
from typing import Annotated, Any

import typer

from manasci.cli._output import JsonFlag, print_json, print_table, progress, warnings_as_progress

app = typer.Typer()

_FEW_DUELS = 20_000
_LONGEST_CELL = 1000
_MOST_LISTED = 8
_STATUSES = ("marked", "not marked", "no answer", "reference")

Encoding = Annotated[
    str | None,
    typer.Option(metavar="NAME", help="The table's encoding, such as cp1250. Default: detected."),
]
Row = dict[str, Any]


@app.command()
def assign(
    roster: Annotated[
        Path,
        typer.Argument(metavar="ROSTER", help="A CSV or Excel sheet of names, emails or ids."),
    ],
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where students/ and key/ go.")],
    duels: Annotated[int, typer.Option(metavar="N", help="Duels in each student's log.")] = 50_000,
    twist: Annotated[
        bool, typer.Option("--twist", help="Give each world one rule that the lab does not list.")
    ] = False,
    add: Annotated[
        bool, typer.Option("--add", help="Add the roster's new students to the class in DIR.")
    ] = False,
    encoding: Encoding = None,
    as_json: JsonFlag = False,
) -> None:
    """Give each student a folder with a puzzle of their own and a notebook."""
    from manasci import classroom

    with warnings_as_progress():
        made = classroom.assign(
            roster, out, duels=duels, twist=twist, add=add, encoding=encoding, progress=progress
        )
    if made and duels < _FEW_DUELS:
        progress(f"With under {_FEW_DUELS:,} duels, luck plays more part in the scores.")
    if as_json:
        students = [{"name": name, "folder": str(folder)} for name, folder in made.items()]
        read = {"columns_read": made.columns_read, "left_out": made.left_out}
        print_json({"key": str(made.key), "duels": duels, "students": students, **read})
        return
    _print_what_was_read(made.columns_read, made.left_out)
    if not made:
        print("Everyone on the roster has a puzzle already. Nothing was changed.")
        return
    print(f"Puzzles made: {len(made):,}. Give each student their folder in {made.students}")
    print(f"Keep {made.key} to yourself, and back it up: grading needs it.")
    print(f"A rubric and a worked solution are in {made.instructor}")
    if changed := [(_plain(name), f.name) for name, f in made.items() if f.name != name]:
        print("\nThese names could not be folder names as they stand:")
        print_table(("Name", "Folder"), changed)


@app.command()
def grade(
    answers: Annotated[
        Path,
        typer.Argument(
            metavar="ANSWERS",
            help="A folder or zip of hand-ins, or a CSV or Excel sheet of three spells each.",
        ),
    ],
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where the grades and pages go.")],
    key: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="What assign wrote. Default: the published puzzle."),
    ] = None,
    truth: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="The truth file of one puzzle that the whole class had."),
    ] = None,
    roster: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="The class list. Default: the one that assign had."),
    ] = None,
    column: Annotated[
        str | None,
        typer.Option(
            metavar="TITLE", help="The gradebook's column for the marks, such as the site's own."
        ),
    ] = None,
    points: Annotated[
        float | None,
        typer.Option(
            metavar="N", help="What the gradebook's marks are out of, if the roster does not say."
        ),
    ] = None,
    use: Annotated[
        list[str] | None,
        typer.Option(
            metavar="FILE", help="A hand-in that counts, where that is unclear. Repeat it."
        ),
    ] = None,
    answer: Annotated[
        list[str] | None,
        typer.Option(
            metavar="COLUMN",
            help="The sheet's column of answers, by a unique part of its header. Repeat it if "
            "the three spells have a column each.",
        ),
    ] = None,
    dates: Annotated[
        str | None,
        typer.Option(metavar="ORDER", help="day-first or month-first, if dates could be either."),
    ] = None,
    encoding: Encoding = None,
    force: Annotated[bool, typer.Option("--force", help="Replace earlier grades.")] = False,
    as_json: JsonFlag = False,
) -> None:
    """Mark each student's answer, and write the grades, a leaderboard and feedback."""
    from manasci import classroom

    with warnings_as_progress():
        table = classroom.grade(
            answers,
            out,
            key=key,
            truth=truth,
            roster=roster,
            column=column,
            points=points,
            use=use or (),
            force=force,
            answer=answer or (),
            dates=dates,
            encoding=encoding,
        )
    rows = table.astype(object).where(table.notna(), None).to_dict("records")
    result: dict[str, Any] = table.attrs.pop("files") | table.attrs
    for status in _STATUSES:
        result[status.replace(" ", "_")] = [row for row in rows if row["status"] == status]
    if key is None and not result["marked"]:
        progress(
            "Nothing was marked. If `assign` set this homework, pass --key DIR. If the class "
            "had one puzzle of its own, pass its truth file as --truth FILE."
        )
    if as_json:
        print_json(result)
    else:
        _print_what_was_read(result["columns_read"], result["left_out"])
        if result["marked"]:
            _print_marks([row for row in rows if row["score"] is not None])
        _print_the_rest(result)
    if doubts := sum(row["check"] for row in rows):
        progress(f"Warning: check {doubts:,} of the answers before you publish the marks.")


def _print_what_was_read(columns: list[str], left_out: list[Row]) -> None:
    if columns:
        print("Read the columns " + ", ".join(repr(_plain(column)) for column in columns))
    for entry in left_out:
        print(f"Left out row {entry['row']}, {_plain(entry['name'])!r}: {entry['reason']}")
    if columns or left_out:
        print()


def _print_marks(rows: list[Row]) -> None:
    if "mark" in rows[0]:
        headers = ["Mark", "Pick", "Spellbook", "Intervals", "Forecasts"]
        parts = ("mark", "score", "spellbook", "intervals", "forecasts")
        figures = [["" if row[p] is None else f"{row[p]:z.1f}" for p in parts] for row in rows]
    else:
        headers = ["Score", "Win rate", "Gap"]
        figures = [
            [f"{row['score']:z.1f}", f"{row['win_probability']:.2%}", f"{100 * row['gap']:z.2f}"]
            for row in rows
        ]
    pairs = zip(rows, figures, strict=True)
    lines = ([row["place"] or "", _plain(row["name"]), *own] for row, own in pairs)
    print_table(["Place", "Name", *headers], lines)
    print()


def _print_the_rest(result: dict[str, Any]) -> None:
    marked, refused, absent = (result[part] for part in ("marked", "not_marked", "no_answer"))
    where = "Row" if result["columns_read"] else "File"

    def cells(row: Row, *columns: str) -> list[str]:
        return [_plain(str(row[column] or "")) for column in (where.lower(), "name", *columns)]

    if flagged := [row for row in marked if row["check"]]:
        print_table((where, "Name", "Marked, but check"), (cells(r, "note") for r in flagged))
        print()
    if refused:
        headers = (where, "Name", "Not marked because", "Note")
        print_table(headers, (cells(row, "reason", "note") for row in refused))
        print()
    if absent:
        print("No answer from: " + "; ".join(_plain(row["name"]) for row in absent) + "\n")
    if others := result["passed_over"]:
        # The notebooks are expected, so they come last.
        others = sorted(others, key=lambda entry: entry["file"].endswith(".ipynb"))[:_MOST_LISTED]
        print_table(("File", "Passed over as"), ([_plain(e["file"]), e["reason"]] for e in others))
        print(f"Passed over: {len(result['passed_over']):,}, all in {result['passed_over_list']}\n")
    unmarked = sum(bool(row[where.lower()]) for row in refused)
    print(f"The answers were marked against {_plain(result['puzzle'])}.")
    print(f"Marked: {len(marked):,}. {where}s not marked: {unmarked:,}.")
    print(f"For you: {result['grades']}\nFor the class: {result['leaderboard']}")
    if "feedback" in result:
        print(f"For each student: {result['feedback']}\nFor your gradebook: {result['gradebook']}")
        print(_plain(result["gradebook_note"]))
    else:
        print("The scores run from -100 to 100. For a gradebook, pass --roster FILE.")


def _plain(text: str) -> str:
    """A student's text, cut short if it is long, and with no terminal control codes."""
    shown = "".join(c if c.isprintable() else " " for c in text[:_LONGEST_CELL])
    return shown + "..." * (len(text) > _LONGEST_CELL)
