import numpy as np
import pandas as pd
import pytest

from manasci import InputError
from manasci.advice import Adviser
from manasci.records import read_games
from tests.made_up_games import MadeUpGame

CARDS = ["Alessin, Angel", "Fire Fox", "Fire Imp", "Unit 7"]


@pytest.fixture(scope="module")
def adviser():
    random = np.random.default_rng(0)
    decks = [np.bincount(random.integers(0, 4, size), minlength=4) for size in [2, 3, 6, 2] * 100]
    columns = [f"{side} {card}" for side in ("Home", "Away") for card in CARDS]
    log = pd.DataFrame(np.reshape(decks, (200, 8)), columns=columns)
    log["Winner"] = random.choice(["Home", "Away"], 200)
    return Adviser(read_games(log, keep=columns, repeats="separate"), models="strength")


@pytest.mark.parametrize(
    ("against", "expected"),
    [
        ("fire fox, FIRE_IMP", (1, 2)),
        ("Alessin, Angel,fox,fox", (0, 1, 1)),
        ("fox*2,2x imp,Unit 7=2", (1, 1, 2, 2, 3, 3)),
        ({"angel": 2, "imp": 0}, (0, 0)),
        (["Alessin, Angel", "Unit 7"], (0, 3)),
    ],
)
def test_the_opponent(adviser, against, expected):
    assert adviser.advise(against).found["against"] == [CARDS[at] for at in expected]


@pytest.mark.parametrize(
    ("against", "message"),
    [("fire", "could be"), ("Fyre Fox", "Did you mean 'Fire Fox'"), (" , ", "from 1 to")],
)
def test_an_unknown_opponent(adviser, against, message):
    with pytest.raises(InputError, match=message):
        adviser.advise(against)


def test_no_question_changes_the_adviser_or_a_later_answer():
    game, steps = MadeUpGame("strength", terrain=True), []
    log, opponent = game.log(600), game.names[:3]
    adviser = Adviser(log, models="strength", progress=steps.append)
    before = adviser.log, adviser.fit, adviser.advise(opponent).as_data()
    for place in ("Marsh", "Plain"):
        assert list(adviser.advise(opponent, given={"Map": place}).context.index) == ["Map"]
    assert adviser.log is before[0] and adviser.fit is before[1]
    assert adviser.advise(opponent).as_data() == before[2]
    assert steps.count("Refitting on every game") == 2  # Once without the map, and once with it.
