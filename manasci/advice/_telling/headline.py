"""The pick in an organiser's words: where it plays, and whether anything is level with it."""

import pandas as pd

from manasci.advice._answering.figures import RankedLineups
from manasci.advice._asking.question import Question
from manasci.advice._display import lineup_text
from manasci.advice._fitting.preparation import PreparedLog
from manasci.records import words


def headline(prepared: PreparedLog, ranked: RankedLineups) -> list[str]:
    """The first sentences of the advice."""
    question, tied, other_seat = ranked.question, ranked.tied, ranked.other_seat
    log, pick, seats = prepared.log, tied.iloc[0], _seats(prepared, question)
    name = lineup_text(pick["members"])
    opponent = lineup_text([log.members[at] for at in question.opponent]) or "this opponent"
    if far := [doubt.sentence for doubt in ranked.far]:
        return [*far, f"Against {opponent}, the model would choose {name}, but that is a guess."]
    games = "the time" if prepared.decided.all() else "the games that have a winner"
    sentences = [
        f"Against {opponent}, the best choice is {name}. "
        f"{f'Playing {seats[0]}, it' if seats else 'It'} wins {pick['win_probability']:.0%} of "
        f"{games} ({_interval(pick)})."
    ]
    both = [pick]
    if seats and other_seat is not None:
        both.append(other_seat)
        sentences.append(
            f"Playing {seats[1]}, it would win {other_seat['win_probability']:.0%} "
            f"({_interval(other_seat)})."
        )
    low, high = (sum(each[end] for each in both) / len(both) for end in ("low", "high"))
    if low <= 0.5 <= high:
        aside = "Leaving aside who plays where, the" if len(both) > 1 else "The"
        sentences.append(f"{aside} two may be level: the log cannot say which is the better.")
    if rivals := list(map(lineup_text, tied["members"].iloc[1:])):
        others = " Other choices may do as well too." if len(rivals) > 1 else ""
        sentences.append(f"It is not clearly a better choice than {rivals[0]}.{others}")
    return sentences


def _seats(prepared: PreparedLog, question: Question) -> list[str]:
    """Where the advised side plays, and where the other does. Empty if that makes no difference."""
    log = prepared.log
    if prepared.symmetry.holds:
        return []
    anywhere = ""
    for feature in log.context:
        if log.neutral in range(feature.place.start, feature.place.stop):
            if (given := question.given.get(feature.columns[0])) is None:
                anywhere = " or on neutral ground"
            elif feature.encode([given])[0, log.neutral - feature.place.start]:
                return []
    seats = [
        "at home" if "home" in words(label) else "away" if "away" in words(label) else f"as {label}"
        for label in (log.labels[question.side], log.labels[1 - question.side])
    ]
    return [seat + anywhere for seat in seats]


def _interval(figures: pd.Series) -> str:
    return f"probably {figures['low']:.0%} to {figures['high']:.0%}"
