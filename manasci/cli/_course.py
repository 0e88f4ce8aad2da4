"""Commands for taking or teaching the course: report, lab, init, export and doctor."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from manasci._errors import InputError
from manasci.classroom import find_workspace
from manasci.cli._output import JsonFlag, print_json, progress

app = typer.Typer()


@app.command()
def report(
    lessons: Annotated[
        list[str] | None,
        typer.Argument(metavar="[LESSON]...", help="Lessons, by number or name. Default: all."),
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Where the pages go. Default: the workspace's reports."),
    ] = None,
    hide_code: Annotated[
        bool, typer.Option("--hide-code", help="Pages for a projector: little code, large type.")
    ] = False,
    as_json: JsonFlag = False,
) -> None:
    """Run the lessons and write them as web pages that work offline."""
    workspace = find_workspace()
    from manasci.reporting import LessonFailed, write_report

    try:
        written = write_report(
            workspace,
            out or workspace.reports,
            wanted=lessons or (),
            hide_code=hide_code,
            progress=progress,
        )
    except LessonFailed as failure:
        progress(f"Error: {failure}\nNo page was written or changed.")
        raise typer.Exit(1) from None
    if as_json:
        print_json(
            {
                "index": str(written.index),
                "pages": [str(page) for page in written.pages],
                "playground": str(written.playground),
                "left_out": written.left_out,
            }
        )
    else:
        print(f"Open {written.index}")


@app.command(context_settings={"allow_extra_args": True, "ignore_unknown_options": True})
def lab(context: typer.Context) -> None:
    """Open the lessons, or your homework, in JupyterLab.

    It opens lesson 1. In a homework folder it opens the homework, and in a clone notebook 0. You
    can name a lesson, a folder or a notebook, as in `manasci lab 3` or `manasci lab my-homework`.
    Options, such as --no-browser or --port 8890, are passed on to JupyterLab.
    """
    from manasci.classroom import open_lab

    options = list(context.args)
    # JupyterLab would ignore it, and the wrong lesson would open.
    if any(option.partition("=")[0] == "--lesson" for option in options):
        raise InputError("There is no --lesson. Name the lesson alone, as in `manasci lab 3`.")
    lesson = options.pop(0) if options and not options[0].startswith("-") else None
    open_lab(lesson, options, progress)


@app.command()
def init(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="The folder to make or complete.")],
    student: Annotated[
        bool, typer.Option("--student", help="Prompts in place of solutions, and no truth file.")
    ] = False,
    as_json: JsonFlag = False,
) -> None:
    """Make a workspace with the lessons and their data.

    A file that is already there is never changed, so running it again only puts back what is
    missing.
    """
    from manasci.classroom import make_workspace

    setup = make_workspace(folder, student=student)
    root = setup.workspace.root
    if setup.older:
        progress(f"Note: {setup.older}")
    for table in setup.other_tables:
        progress(
            f"Note: {table} is not the file that its new lesson was written for. "
            "To get that file, move this one away and run `manasci init` again."
        )
    if as_json:
        print_json(
            {
                "workspace": str(root),
                "student": setup.workspace.student,
                "written": [path.relative_to(root).as_posix() for path in setup.written],
                "kept": [path.relative_to(root).as_posix() for path in setup.kept],
                "older_lessons": bool(setup.older),
            }
        )
        return
    if setup.older:
        print(f"No lesson was added to {root}")
        return
    kind = "Student workspace" if setup.workspace.student else "Workspace, with solutions,"
    print(f"{kind} ready in {root}")
    if setup.kept:
        for path in setup.written:
            print(f"  added {path.relative_to(root)}")
        print(f"Files already there, and left as they are: {len(setup.kept)}")
    print(f'Next: cd "{folder}", then manasci lab')


@app.command()
def export(
    install: Annotated[
        str, typer.Option(metavar="URL", help="Where students get manasci: a wheel or a git URL.")
    ],
    lessons: Annotated[
        list[str] | None,
        typer.Argument(metavar="[LESSON]...", help="Lessons, by number or name. Default: all."),
    ] = None,
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where they go.")] = Path("hosted"),
    homework: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Export the homework that `assign` wrote here instead."),
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace existing notebooks.")] = False,
    as_json: JsonFlag = False,
) -> None:
    """Write student notebooks for Colab or another hosted service.

    Each one runs alone, and its first cell installs manasci from the address that you give.
    """
    from manasci.classroom import export_notebooks

    done = export_notebooks(out, install, lessons=lessons or (), homework=homework, force=force)
    for note in done.notes:
        progress(f"Note: {note}")
    if as_json:
        print_json({"install": done.source, "notebooks": [str(path) for path in done.notebooks]})
    else:
        print(f"Notebooks written to {out}: {len(done.notebooks)}")
        print("Open one on the service and run its first cell before you share them.")


@app.command()
def doctor(as_json: JsonFlag = False) -> None:
    """Check Python, the packages, the kernel and the data, and name each fix.

    The exit status is 1 if something would stop the lessons.
    """
    from manasci.classroom import examine

    findings = []
    for finding in examine():
        findings.append(finding)
        if not as_json:
            print(f"{finding.status:<8} {finding.name}: {finding.detail}", flush=True)
            if finding.fix:
                print(f"{'':<8} Fix: {finding.fix}")
    problems = sum(finding.status == "problem" for finding in findings)
    if as_json:
        print_json({"ok": not problems, "checks": [asdict(finding) for finding in findings]})
    else:
        print(f"\nProblems to fix: {problems}" if problems else "\nThe install is ready.")
    if problems:
        raise typer.Exit(1)
