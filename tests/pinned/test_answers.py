import re

import pytest

from tests.pinned.answers import ANSWERS, STORED, answer

NUMBER = re.compile(r"-?\d+(?:\.\d+)?(?:e-?\d+)?")
PERCENTAGE = re.compile(r"([\d.]+)%")
# In these a search ends on a flat optimum, so another processor's rounding moves the details.
SENSITIVE = ("solve-curves", "solve-unlisted", "advise-counters")


def differences(found, stored):
    """The lines that differ, but for the last digit of a fraction, which a processor can move."""

    def is_close(x, y):
        places = max(len(number.partition(".")[2]) for number in (x, y))
        slack = 1.5 * 10.0**-places if places else 0
        return float(x) == pytest.approx(float(y), rel=2e-3 if places else 0, abs=slack)

    return [
        (new, old)
        for new, old in zip(found.splitlines(), stored.splitlines(), strict=True)
        if NUMBER.sub("#", new).split() != NUMBER.sub("#", old).split()
        or not all(map(is_close, NUMBER.findall(new), NUMBER.findall(old)))
    ]


def test_only_the_last_digit_of_a_fraction_may_differ():
    assert not differences("wins 81.3% of 20", "wins 81.2% of 20")
    for changed in ("wins 81.6% of 20", "wins 81.2% of 21", "loses 81.2% of 20"):
        assert differences(changed, "wins 81.2% of 20")


@pytest.mark.parametrize(
    "name",
    [pytest.param(name, marks=[pytest.mark.slow] * name.startswith("solve")) for name in ANSWERS],
)
def test_the_answer_is_the_stored_one(name):
    found, stored = answer(name), (STORED / f"{name}.txt").read_text(encoding="utf-8")
    if name not in SENSITIVE:
        assert not differences(found, stored)
        return
    # The pick and its win rate. `python -m tests.pinned.answers` shows the rest, on one machine.
    found, stored = ("\n".join(text.splitlines()[:2]) for text in (found, stored))
    assert PERCENTAGE.sub("#", found) == PERCENTAGE.sub("#", stored)
    rates = [list(map(float, PERCENTAGE.findall(text))) for text in (found, stored)]
    assert rates[0] == pytest.approx(rates[1], abs=2)
