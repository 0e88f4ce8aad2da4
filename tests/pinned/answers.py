"""What `solve`, `advise`, `grade` and the readers say of some small inputs, as text.

A test compares each answer with its file in `stored`, so that a redesign cannot change one by
accident. After a change that is meant, run `python -m tests.pinned.answers`, and read the diff.
"""

import io
import json
import os
import sys
import tempfile
from contextlib import chdir, redirect_stderr, redirect_stdout, suppress
from functools import partial
from pathlib import Path
from shutil import copytree

import numpy as np
import pandas as pd
from bs4 import BeautifulSoup
from threadpoolctl import threadpool_limits

from manasci import InputError, advise, generate, read_duels, solve
from manasci.cli import main
from manasci.puzzle import PUBLISHED
from manasci.records import read_games
from tests.made_up_games import MadeUpGame
from tests.records.real_styles import Season
from tests.unlisted_worlds import unlisted_world

STORED = Path(__file__).with_name("stored")
RELEASED = Path(__file__).parents[1] / "released" / "stored"


def words_on(page):
    soup = BeautifulSoup(Path(page).read_text(encoding="utf-8"), "html.parser")
    return "\n".join(" ".join(text.split()) for text in soup.body.stripped_strings)


def told(result, data):
    """A solution or advice, in each of its three forms."""
    result.write_report("page.html")
    rounded = json.loads(json.dumps(data), parse_float=lambda text: round(float(text), 3) + 0.0)
    parts = [f"{key}: {json.dumps(value)}" for key, value in rounded.items()]
    return "\n\n".join([str(result), "\n".join(parts), words_on("page.html")])


def solved(duels, world=PUBLISHED, **options):
    solution = solve(generate(duels=duels, variant=world), world.scenario, **options)
    return told(solution, solution.to_dict())


def told_advice(*arguments, **options):
    advice = advise(*arguments, **options)
    return told(advice, advice.as_data())


def advised(kind, games, models=None, given=None, **game):
    game = MadeUpGame(kind, **game)
    log, against = game.log(games), game.named(game.teams(1)[0])
    options = log.head(3).iloc[:, : -2 if kind == "scores" else -1]
    return told_advice(log, against, options=options, given=given, models=models, top=5)


def advised_on_a_season():
    models = "strength,scores,logistic"
    return told_advice(Season().football_data(), "Birch", play_as="Away", models=models)


def games_read():
    season = Season()
    plain = season.teams().assign(winner=np.where(season.won, "home", "away"))
    scores = season.teams().assign(home_score=season.goals[0], away_score=season.goals[1])
    dated = scores.assign(date=season.days.strftime("%d.%m.%Y"))
    slip = plain.copy()
    slip.loc[:2, "home_team"] = "Dogwod"
    cases = {
        "football": (season.football_data(), {}),
        "tennis": (season.atp_matches(), {}),
        "golf": (dated, {"lower_wins": True}),
        "pasted twice": (pd.concat([plain, plain]), {}),
        "pasted twice, with dates": (pd.concat([dated, dated]), {}),
        "counted once": (pd.concat([plain, plain]), {"repeats": "once"}),
        "a slip": (slip, {}),
        "no winner": (season.teams(), {}),
        "tallies": (plain.groupby(list(plain)).size().reset_index(name="n"), {"count": "n"}),
        "decks": (MadeUpGame("strength", form="counts", size=6).log(300), {}),
        "fighters": (MadeUpGame("strength", 9, form="attributes").log(300), {}),
        "a map": (MadeUpGame("strength", terrain=True).log(300), {"keep": ["Map"]}),
    }
    lines = []
    for title, (table, options) in cases.items():
        lines.append(f"# {title}")
        try:
            log = read_games(table, **options)
        except InputError as error:
            lines.append(str(error).replace('"', "'"))
        else:
            lines += [*log.notes, *log.warnings, " ".join(log.members)]
            lines.append(f"{log.result @ (log.games.a - log.games.b).toarray()}")
    return "\n".join(lines)


def duels_read():
    log, lines = generate(duels=12), []
    forms = {
        "commas": log.to_csv(index=False),
        "a title": "My duels\n\n" + log.rename(columns=str.upper).to_csv(sep=";", index=False),
        "a bad cell": log.assign(fire=[*log["fire"][:-1], "lots"]).to_csv(index=False),
        "no winner": log.iloc[:, :-1].to_csv(index=False),
    }
    for title, text in forms.items():
        Path("duels.csv").write_text(text, encoding="utf-8", newline="")
        try:
            lines += [f"# {title}", read_duels("duels.csv").to_csv(lineterminator="\n")]
        except InputError as error:
            lines += [f"# {title}", str(error)]
    return "\n".join(lines)


def graded(*arguments):
    printed = io.StringIO()
    with redirect_stdout(printed), redirect_stderr(printed), suppress(SystemExit):
        main(["grade", *arguments, "--out", "marks"])
    parts = [printed.getvalue().replace(os.sep, "/")]
    for path in sorted(Path("marks").rglob("*.*"), key=Path.as_posix):
        text = words_on(path) if path.suffix == ".html" else path.read_text("utf-8-sig")
        parts += [f"# {path.as_posix()}", text]
    return "\n".join(parts)


def graded_hand_ins(release):
    copytree(RELEASED / f"homework-{release}", "homework")
    return graded("homework/submissions", "--key", "homework")


def graded_sheet():
    pick = ", ".join(PUBLISHED.rival)
    other = ", ".join(PUBLISHED.book.loadouts()[7])
    names = ["Ada Reed", "Bo Lind", "Cy Park", "Di Moss", "Ed Shaw", "Flo Gray"]
    roster = pd.DataFrame({"name": names, "email": [f"{n[:2]}@example.org" for n in names]})
    roster.to_csv("roster.csv", index=False)
    rows = [
        ("2026-03-14 10:00", "Ada Reed", "Ad@example.org", pick),
        ("2026-03-14 11:00", "ada reed", "ad@example.org", other),
        ("2026-03-14 10:05", "Lind, Bo", "", pick.lower()),
        ("2026-03-14 10:10", "Cy Park", "Cy@example.org", "Fireball, Nothing"),
        ("2026-03-14 10:15", "Di Mos", "", other),
        ("2026-03-14 10:20", "Ed Shaw", "Ed@example.org", other),
        ("2026-03-14 10:20", "Ed Shaw", "Ed@example.org", pick),
        ("2026-03-14 10:30", "A Visitor", "visitor@example.org", pick),
    ]
    sheet = pd.DataFrame(rows, columns=["Timestamp", "Name", "Email", "Spells"])
    sheet.to_csv("answers.csv", index=False)
    return graded("answers.csv", "--roster", "roster.csv")


ANSWERS = {
    "solve-short-log": partial(solved, 400),
    "solve-listed": partial(solved, 3000),
    "solve-curves": partial(solved, 3000, curves=True),
    "solve-unlisted": lambda: solved(6000, unlisted_world(0)[0]),
    "advise-counters": partial(advised, "counters", 1500),
    "advise-decks": partial(advised, "threshold", 1200, "strength,threshold", form="counts"),
    "advise-map": partial(
        advised, "scores", 900, "strength,scores,logistic", {"Map": "Marsh"}, seat=0.4, terrain=True
    ),
    "advise-season": advised_on_a_season,
    "grade-hand-ins-0.2.0": partial(graded_hand_ins, "0.2.0"),
    "grade-hand-ins-0.3.0": partial(graded_hand_ins, "0.3.0"),
    "grade-sheet": graded_sheet,
    "read-games": games_read,
    "read-duels": duels_read,
}


def answer(name):
    with tempfile.TemporaryDirectory() as folder, chdir(folder), threadpool_limits(1):
        return ANSWERS[name]().rstrip() + "\n"


if __name__ == "__main__":
    for name in ANSWERS:
        if name.startswith(tuple(sys.argv[1:]) or ""):
            (STORED / f"{name}.txt").write_text(answer(name), encoding="utf-8", newline="\n")
