"""Time every command and each main Python call, on a small and a large input, with peak memory.

    python -m tests.benchmarks.speed [NAME ...]

Each case runs in a new process, so its time includes starting Python and reading its input. The
peer, in the same run, is the usual recipe: read the large duel log with pandas, and fit LightGBM at
its defaults. `lab` and `fetch` are left out, as one is a server and the other a download. The
League log is used only if MANASCI_EXTERNAL_DATA names its folder.
"""

import contextlib
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
import psutil

import manasci
from manasci.classroom import make_workspace
from manasci.puzzle import PUBLISHED
from tests.made_up_games import MadeUpGame

SMALL, LARGE = 0, 1
DUELS, GAMES, STUDENTS, CARDS = (1_000, 50_000), (1_000, 50_000), (3, 30), (100, 30_000)
GAME = MadeUpGame("counters", members=12)
DECK = ",".join(f"Card {x}{y}" for x in "bcdf" for y in "klmnpqrstv")
RIVALS = "Dire Druid,Greenery Giant,Phoenix Paladin,Quartz Questant,Tidehollow Tyrant"

PEER = """
import lightgbm, pandas
log = pandas.read_csv("duels.csv")
lightgbm.LGBMClassifier(verbose=-1).fit(pandas.get_dummies(log.iloc[:, :-1]), log.iloc[:, -1])
"""
# Each is the same for both sizes, or else is a pair: the small case and the large one.
COMMANDS = {
    "generate": tuple(f"generate --out new --duels {count}" for count in DUELS),
    "score": ("score --top 1", "score --top 220 --leaderboard"),
    "solve": "solve duels.csv --scenario scenario.json",
    "solve --curves": "solve duels.csv --scenario scenario.json --curves",
    "study": tuple(f"study --sizes {count} --seeds 1" for count in (200, 5_000)),
    "assign": "assign roster.csv --out class",
    "grade": "grade answers.csv --roster roster.csv --out marks",
    "advise": f"advise games.csv --against {','.join(GAME.names[:3])}",
    "advise, 40-card decks": f"advise decks.csv --models strength --against '{DECK}'",
    "advise, League": (None, f"advise league.csv.gz --against '{RIVALS}' --json"),
    "cost": "cost cheaper 3WU --cards cards.csv",
    "init": ("init new --student", "init new"),
    "doctor": ("doctor", None),
    "export": tuple(f"export {some} --install git+https://example.org/m" for some in ("1", "")),
    "report": ("report 1", "report"),
}
IN_A_WORKSPACE = ("doctor", "export", "report")
READ = "from manasci import *; from manasci.analysis import *; log = read_duels('duels.csv'); "
CALLS = {
    "read_duels": "import manasci; manasci.read_duels('duels.csv')",
    "read_games": "import manasci; manasci.records.read_games('games.csv')",
    "find_spells": READ + "find_spells(log)",
    "Lab.compare": READ + "Lab(log, puzzle.PUBLISHED.book).compare(all_hypotheses())",
    "fit_curves": READ + "fit_curves(Lab(log, puzzle.PUBLISHED.book))",
    "fit_set_network": READ + "fit_set_network(log)",
    "Model.fit": """
import numpy as np, pandas as pd
from manasci.inference import Model, Parameter
log = pd.read_csv("decks.csv")
lead = log.iloc[:, :60].to_numpy() - log.iloc[:, 60:120].to_numpy()
model = Model(lambda rows, worth: 1 / (1 + np.e ** -(rows @ worth)), worth=Parameter(0, shape=60))
model.fit(lead, log["Winner"] == "A").intervals()
""",
}


def write_inputs(folder, size):
    random = np.random.default_rng(size)
    manasci.generate(folder, duels=DUELS[size])
    GAME.log(GAMES[size]).to_csv(folder / "games.csv", index=False)

    count = GAMES[size] * 2 // 5
    a, b = random.multinomial(40, np.ones(60) / 60, (2, count))
    won = random.logistic(size=count) < (a - b) @ random.normal(0, 0.15, 60)
    columns = [f"Deck {side} Card {x}{y}" for side in "AB" for x in "bcdfgh" for y in "klmnpqrstv"]
    decks = pd.DataFrame(np.c_[a, b], columns=columns).assign(Winner=np.where(won, "A", "B"))
    decks.to_csv(folder / "decks.csv", index=False)

    roster = pd.DataFrame({"name": [f"Student {n}" for n in range(STUDENTS[size])]})
    roster["email"] = [f"s{n}@example.org" for n in roster.index]
    roster.to_csv(folder / "roster.csv", index=False)
    picks = [", ".join(spells) for spells in PUBLISHED.book.loadouts()[: len(roster)]]
    roster.assign(spells=picks).to_csv(folder / "answers.csv", index=False)

    symbols = ["{1}", "{2}", "{W}", "{U}", "{B}", "{W/U}", "{2/W}", "{U/P}"]
    costs = ["".join(random.choice(symbols, random.integers(1, 6))) for _ in range(CARDS[size])]
    cards = pd.DataFrame({"name": [f"Card {n}" for n in range(len(costs))], "mana cost": costs})
    cards.to_csv(folder / "cards.csv", index=False)
    if size == LARGE and (external := os.environ.get("MANASCI_EXTERNAL_DATA")):
        shutil.copy(Path(external, "league.csv.gz"), folder)


def measure(arguments, inputs):
    """Seconds, processor seconds and the peak gigabytes of a process and all of its children."""
    with tempfile.TemporaryDirectory() as scratch, tempfile.TemporaryFile() as errors:
        folder = shutil.copytree(inputs, Path(scratch, "run"))
        began, used, peak = time.perf_counter(), sum(os.times()[2:4]), 0
        process = psutil.Popen(
            [sys.executable, *arguments], cwd=folder, stdout=subprocess.DEVNULL, stderr=errors
        )
        while process.poll() is None:
            with contextlib.suppress(psutil.NoSuchProcess):
                family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(each.memory_info().rss for each in family))
            time.sleep(0.05)
        if process.returncode:
            errors.seek(0)
            sys.exit(errors.read().decode(errors="replace"))
        return time.perf_counter() - began, sum(os.times()[2:4]) - used, peak / 1e9


def cases(name, folders, workspace):
    """For each size, the arguments to Python and the folder of inputs, or None for no such case."""
    lines = COMMANDS.get(name) or CALLS[name]
    for size, line in enumerate((lines, lines) if isinstance(lines, str) else lines):
        if line is None or ("league" in line and not (folders[size] / "league.csv.gz").exists()):
            yield None
        else:
            arguments = ["-c", line] if name in CALLS else ["-m", "manasci", *shlex.split(line)]
            yield arguments, workspace if name in IN_A_WORKSPACE else folders[size]


def main(names):
    with tempfile.TemporaryDirectory() as scratch:
        folders, workspace = [Path(scratch, "small"), Path(scratch, "large")], Path(scratch, "own")
        for size, folder in enumerate(folders):
            write_inputs(folder, size)
        make_workspace(workspace)
        peer = min(measure(["-c", PEER], folders[LARGE])[0] for _ in range(3))
        print(f"The peer takes {peer:.1f} s. Each cell has seconds (of CPU), peers, and GB.")
        for name in names or [*COMMANDS, *CALLS]:
            cells = []
            for case in cases(name, folders, workspace):
                wall, cpu, peak = measure(*case) if case else (np.nan,) * 3
                cells.append(f"{wall:6.1f} ({cpu:5.1f}) {wall / peer:5.1f} {peak:5.2f}")
            print(f"{name:22}", *cells, sep=" | ", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
