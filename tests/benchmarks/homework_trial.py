"""Set a class with and without twists, and mark three ways to do the homework.

    python tests/benchmarks/homework_trial.py OUT [--students 30] [--solved 3]

The method is the worked solution, run on a student's folder alone. The shortcut is given the true
spellbook and total, and plays under the lessons' rules. Bare `solve` is taken at its word. A
second run with the same OUT reuses the classes and the hand-ins that are there.
"""

import argparse
import contextlib
import io
import json
import shutil
import time
import warnings
from importlib.resources import files
from pathlib import Path

import pandas as pd

from manasci import duel, puzzle, read_duels
from manasci.analysis import mechanism_model, solve
from manasci.classroom import assign, grade, hand_in


def by_the_method(folder, world, out):
    notebook = files("manasci.classroom") / "_homework/_setting/instructor/solution.ipynb"
    names = {"folder": folder}
    for cell in json.loads(notebook.read_bytes())["cells"]:
        if cell["cell_type"] == "code" and cell["id"] != "puzzle":
            exec("".join(cell["source"]), names)
    shutil.move(names["path"], out)


def by_the_shortcut(folder, world, out):
    rules = puzzle.PUBLISHED.rules
    model = mechanism_model(world.book, rules, world.total)
    loadouts = world.book.loadouts()
    today = duel.Duels.against(world.rival, loadouts, world.today, world.book)
    rates = duel.win_probabilities(today, rules)
    # It borrows the lessons' intervals too, at about their widths there.
    intervals = {"health": (96, 104), "shared": (0, 0.03), "opposed": (1.95, 2.05)}
    hand_in(
        folder,
        spells=loadouts[rates.argmax()],
        book=world.book,
        intervals=intervals | {"total": (world.total - 0.4, world.total + 0.4)},
        win_probability=(rates.max() - 0.01, rates.max() + 0.01),
        forecasts=model.predict(pd.read_csv(folder / "unseen.csv")),
        out=out,
    )


def by_bare_solve(folder, world, out):
    duels = read_duels(folder / "duels.csv")
    solution = solve(duels, folder / "scenario.json")
    print("Misfit reported:", not solution.diagnosis.fits)
    best, fit = solution.loadouts.iloc[0], solution.fit
    hand_in(
        folder,
        spells=solution.recommendation,
        book=solution.book,
        intervals=solution.intervals(),
        win_probability=(best["low"], best["high"]),
        forecasts=fit.predict(pd.read_csv(folder / "unseen.csv")),
        out=out,
    )


def trial(home, *, twist, students, solved):
    if not (home / "key").exists():
        home.mkdir(parents=True, exist_ok=True)
        names = [f"Student {number + 1:02}" for number in range(students)]
        (home / "roster.csv").write_text("\n".join(["name", *names]), encoding="utf-8")
        wall, cpu = time.perf_counter(), time.process_time()
        assign(home / "roster.csv", home, twist=twist)
        wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
        print(f"assign, {students} students: {wall:.0f} s, {cpu:.0f} s of CPU", flush=True)

    keys = sorted((home / "key").iterdir())
    twists = {key.stem: json.loads(key.read_bytes())["marking"]["twist"] for key in keys}
    ways = {by_the_shortcut: keys, by_the_method: keys[:solved]}
    for way, chosen in (ways | ({by_bare_solve: keys[:solved]} if twist else {})).items():
        download = home / way.__name__
        download.mkdir(exist_ok=True)
        for key in chosen:
            if (download / key.name).exists():
                continue
            with contextlib.redirect_stdout(io.StringIO()) as said:
                way(home / "students" / key.stem, puzzle.read_truth(key), download / key.name)
            (download / f"{key.stem}.txt").write_text(said.getvalue(), encoding="utf-8")
        table = grade(download, key=home).query("status == 'marked'").set_index("name").sort_index()
        table = table[["mark", "score", "spellbook", "intervals", "forecasts"]]
        print(f"\n{way.__name__}")
        if len(table) > solved:
            print(table.agg(["min", "median", "max"]).round(1), flush=True)
        print(table[:solved].assign(twist=pd.Series(twists)).round(1), flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path)
    parser.add_argument("--students", type=int, default=30)
    parser.add_argument("--solved", type=int, default=3)
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    for name, twist in (("plain", False), ("twisted", True)):
        print(f"\nThe {name} class")
        trial(options.out / name, twist=twist, students=options.students, solved=options.solved)
