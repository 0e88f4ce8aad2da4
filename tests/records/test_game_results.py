"""The many ways in which a log gives its results and its dates."""

import numpy as np
import pandas as pd
import pytest

from manasci import InputError
from manasci.records import read_games
from tests.records.real_styles import GAMES, Season

SEASON = Season()
TEAMS = SEASON.teams()
PLAYED = TEAMS.assign(home_score=SEASON.goals[0], away_score=SEASON.goals[1])


@pytest.mark.parametrize(
    ("a", "b", "header", "labels"),
    [
        ("model_a", "model_b", "winner", ("model_a", "tie (bothbad)", "model_b")),
        ("model_a", "model_b", "winner", ("model_a", "both_bad", "model_b")),
        ("Home", "Away", "Res", ("H", "D", "A")),
        ("Home", "Away", "Result", ("1", "X", "2")),
        ("Home", "Away", "Outcome", ("Home win", "Match drawn", "Away win")),
        ("Home", "Away", "home_result", ("1", "0", "-1")),
        ("Home", "Visitor", "Result", ("H", "D", "A")),
        ("player1", "player2", "winner", ("1", "0", "2")),
        ("player_a", "player_b", "winner", ("A", "No winner", "B")),
        ("White", "Black", "Result", ("1-0", "1/2-1/2", "0-1")),
        ("White", "Black", "Result", ("1–0", "½–½", "0–1")),
        ("White", "Black", "White result", ("1", "0.5", "0")),
        ("Team", "Opponent", "Result", ("W", "T", "L")),
        ("R_fighter", "B_fighter", "Winner", ("Red", "DRAW", "Blue")),
    ],
)
def test_ties(a, b, header, labels):
    log = read_games(SEASON.teams(a, b).assign(**{header: SEASON.say(*labels)}))
    assert (log.result == SEASON.result).all()


@pytest.mark.parametrize(
    ("sides", "headers"),
    [
        (("model_a", "model_b"), ("winner_model_a", "winner_tie", "winner_model_b")),
        (("home_team", "away_team"), ("home_win", "draw", "away_win")),
        (("home_team", "away_team"), ("home_win", None, "away_win")),
        (("home_team", "away_team"), ("home_win", "is_draw", None)),
        (("home_team", "away_team"), ("home", "tie", "away")),
        (("rikishi1", "rikishi2"), ("rikishi1_win", None, "rikishi2_win")),
        (("HomeTeam", "AwayTeam"), ("result_H", "result_D", "result_A")),
    ],
)
def test_one_hot_results(sides, headers):
    flags = {h: (SEASON.result == v) * 1 for h, v in zip(headers, (1, 0.5, 0), strict=True) if h}
    log = read_games(SEASON.teams(*sides).assign(**flags))
    assert (log.result == SEASON.result).all()
    assert not (log.context or log.traits or log.left_out)


def test_yes_and_no_under_a_named_column():
    frame = TEAMS.assign(Success=np.where(SEASON.won, "Yes", "No"))
    with pytest.raises(InputError, match="--winner Success --yes-means home"):
        read_games(frame, winner="success")
    told = read_games(frame, winner="success", yes_means="away")
    assert (told.result != SEASON.won).all() and not told.warnings
    with pytest.raises(InputError, match="must be one of 'home', 'away'"):
        read_games(frame, winner="success", yes_means="us")


def test_league_points_are_read_once_the_user_says_whose_they_are():
    frame = TEAMS.assign(Points=SEASON.say("3", "1", "0"))
    with pytest.raises(InputError, match="If 3 under 'Points' means 'home wins', add:"):
        read_games(frame)
    assert (read_games(frame, winner="Points", yes_means="home").result == SEASON.result).all()


def test_times_on_a_clock_are_scores_once_the_user_says_which_wins():
    clock = np.array(["1:00:02", "59:58,5", "10:00", "9:59", "0:07"])
    goals = np.minimum(SEASON.goals, 4)
    frame = TEAMS.assign(home_time=clock[goals[0]], away_time=clock[goals[1]])
    with pytest.raises(InputError, match="--scores home_time,away_time --lower-wins"):
        read_games(frame)
    log = read_games(frame, scores="home_time,away_time", lower_wins=True)
    assert (log.result == (1 + np.sign(goals[0] - goals[1])) / 2).all()


def test_rare_draws_in_one_hot_columns_are_no_contradiction():
    drawn = np.arange(GAMES) % 50 == 0
    log = read_games(TEAMS.assign(home_win=SEASON.won & ~drawn, away_win=~SEASON.won & ~drawn))
    assert ((log.result == 0.5) == drawn).all() and not log.warnings


def test_the_match_winner_is_preferred_to_the_toss_winner():
    toss = np.where(np.arange(GAMES) % 2, TEAMS["home_team"], TEAMS["away_team"])
    winner = SEASON.say(TEAMS["home_team"], "tie", TEAMS["away_team"])
    frame = SEASON.teams("team1", "team2").assign(toss_winner=toss, winner=winner)
    log = read_games(frame.assign(toss_decision=np.where(SEASON.days.day % 2, "bat", "field")))
    assert (log.result == SEASON.result).all()


def test_a_rare_label_is_a_slip_and_a_common_one_a_draw():
    frame = TEAMS.assign(Winner=np.where(SEASON.won, "home", "away"))
    frame.loc[7, "Winner"] = "Nobody"
    with pytest.raises(InputError, match="row 7, column 'Winner': 'Nobody'"):
        read_games(frame)
    log = read_games(TEAMS.assign(Winner=SEASON.say("home", "Nobody", "away")))
    assert (log.result == SEASON.result).all()


def test_two_result_columns_that_disagree_are_refused():
    frame = TEAMS.assign(Winner=np.where(SEASON.won, "home", "away"), away_won=~SEASON.won)
    assert not read_games(frame).warnings
    frame.loc[7, "away_won"] = SEASON.won[7]
    with pytest.raises(InputError, match="'Winner' contradicts that by 'away_won' in row 7"):
        read_games(frame)
    assert (read_games(frame, winner="Winner").result == SEASON.won).all()


def test_a_score_in_one_cell():
    log = read_games(TEAMS.assign(Score=[f"{a}–{b}" for a, b in SEASON.goals.T]))
    assert (log.scores == SEASON.goals.T).all() and (log.result == SEASON.result).all()


@pytest.mark.parametrize("second", ["{}", "{}.1"])
def test_two_scores_under_one_header_follow_their_teams(second):
    frame = pd.DataFrame([TEAMS["away_team"], SEASON.goals[1], SEASON.shots[1] / 9]).T
    frame[[3, 4, 5]] = np.c_[TEAMS["home_team"], SEASON.goals[0], SEASON.shots[0] / 9]
    frame.columns = ["Away", "G", "xG", "Home", second.format("G"), second.format("xG")]
    log = read_games(frame)
    assert log.labels == ("Away", "Home") and (log.scores == SEASON.goals[::-1].T).all()
    assert not log.traits and not log.context


def test_other_repeated_headers_are_no_pair():
    half_time = PLAYED[["home_score", "away_score"]] // 2
    dated = PLAYED.assign(Date=SEASON.days)
    log = read_games(pd.concat([dated, half_time, dated["Date"]], axis=1))
    assert (log.scores == SEASON.goals.T).all() and (log.dates == SEASON.days).all()


def with_two_scores(first, second):
    pairs = {first: SEASON.shots, second: SEASON.goals}
    sides = list(enumerate(("home", "away")))
    return TEAMS.assign(**{f"{s}_{k}": pair[at] for k, pair in pairs.items() for at, s in sides})


@pytest.mark.parametrize(
    "names",
    [("points", "sets"), ("games", "sets"), ("half_time_goals", "goals"), ("score_1", "score")],
)
def test_the_deciding_score_is_chosen(names):
    log = read_games(with_two_scores(*names))
    assert (log.result == SEASON.result).all() and not log.traits


def test_scores_that_disagree_are_refused_until_named():
    frame = with_two_scores("points", "goals")
    with pytest.raises(InputError, match="--scores home_goals,away_goals"):
        read_games(frame)
    assert (read_games(frame, scores="home_goals,away_goals").result == SEASON.result).all()


def test_fixtures_that_are_yet_to_be_played():
    frame = PLAYED.assign(neutral=SEASON.days.day % 3 == 0).astype(str)
    frame.loc[[7, 398], ["home_score", "away_score"]] = "NA"
    frame.loc[399] = ["Winner of game 398", "", "", "", ""]
    log = read_games(frame)
    assert log.rows_left_out["unplayed"] == 3 and len(log.members) == 9
    assert log.neutral == 0 and log.games.context.shape == (397, 1)
    named = frame[:399].assign(winner=SEASON.say("home", "draw", "away")[:399])
    named.loc[[7, 9, 11, 398], "winner"] = "None"
    assert (read_games(named).result == np.delete(SEASON.result, [7, 398, 399])).all()
    frame.loc[7, "home_score"] = "2"
    with pytest.raises(InputError, match=r"row 7.*both sides' scores"):
        read_games(frame)


def test_a_blank_winner_is_a_mistake_unless_it_ends_the_log():
    frame = TEAMS.assign(Result=SEASON.say("H", "D", "A"))
    frame.loc[[3, 398, 399], "Result"] = ["Postponed", "", ""]
    assert read_games(frame).rows_left_out["unplayed"] == 3
    frame.loc[5, "Result"] = ""
    with pytest.raises(InputError, match="row 5, column 'Result': an empty cell"):
        read_games(frame)


@pytest.mark.parametrize("spelling", ["%Y-%m-%d", "%d/%m/%y", "%m/%d/%Y", "%a %d %b %Y", "%Y%m%d"])
def test_games_are_put_in_order_of_date(spelling):
    frame = PLAYED.assign(Date=SEASON.days.strftime(spelling)).sample(frac=1, random_state=0)
    log = read_games(frame)
    assert (log.dates == SEASON.days).all() and (log.rows == np.arange(GAMES)).all()
    assert (log.scores == SEASON.goals.T).all() and (log.games.a.indices == SEASON.a).all()
    assert not log.context and not log.warnings


def test_day_and_month_that_could_be_either():
    early = SEASON.days.day <= 12
    frame = PLAYED.assign(Date=SEASON.days.strftime("%m/%d/%Y"))[early]
    assert (read_games(frame[::-1]).dates == SEASON.days[early]).all()
    mixed = frame.sample(frac=1, random_state=0)
    assert read_games(mixed).dates is None and "--month-first" in read_games(mixed).warnings[0]
    assert (read_games(mixed, day_first=False).dates == SEASON.days[early]).all()
