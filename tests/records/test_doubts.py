import pandas as pd

from manasci import Level
from manasci.records import read_games


def test_each_note_and_warning_is_a_doubt_with_a_kind_and_a_level():
    teams = ["Alder", "Birch", "Cedar", "Hazel"]
    rows = [(n, teams[n % 4], teams[(n + 1) % 4], "HHA"[n % 3]) for n in range(60)]
    games = pd.DataFrame(rows, columns=["game_id", "Home", "Away", "Result"])
    games.loc[0, "Home"] = "Aldr"
    log = read_games(pd.concat([games, games.tail(2)], ignore_index=True))

    above_notes = {d.kind: d for d in log.doubts if d.level is not Level.NOTE}
    assert {kind: doubt.level for kind, doubt in above_notes.items()} == {
        "winner": Level.CHOICE,
        "repeated_rows": Level.CHOICE,
        "slips": Level.SEVERE,
    }
    assert above_notes["repeated_rows"].figures == {"rows": 2}
    assert above_notes["slips"].figures == {"pairs": [("Aldr", "Alder")]}
    assert log.warnings == [above_notes["slips"].sentence]
    assert log.notes + log.warnings == [doubt.sentence for doubt in log.doubts]
