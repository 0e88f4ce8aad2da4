import numpy as np
import pandas as pd

from manasci import inference

holds("fall in six ways", np.allclose(one_blow(3, 2), [3 / 6, 2 / 6, 1 / 6]))
holds("falls with every blow received", standing.diff().dropna() <= 1e-12)
holds("The two agree", abs(simulated - exact) < 3 * simulation_error)
says("a health of 80 scores best", max(curve, key=curve.get))
holds("far better than a coin", max(curve.values()) > 500 * np.log(0.5) + 100)
holds("First we check that it *is* the same", abs(ours - theirs) < 1e-6)
off = (recovered.iloc[1:] - recovered.iloc[0]).abs().max()
holds("health by less than 10, and each multiplier by less than 0.4", off < [10, 0.4, 0.4])
says(
    "50% for two equal spells, and 75% when",
    stronger_share({1: 1, 2: 1}),
    stronger_share({1: 3, 2: 1}),
)


def sixths(rows, share):
    table = 100 * residuals().assign(share=share).loc[rows]
    return table.groupby(pd.qcut(table["share"], 6, labels=False)).mean()


panels = [sixths(mages["attacks"] == count, mages["share"]) for count in (2, 1)]
even, lopsided = panels[0].iloc[0], panels[0].iloc[-1]
holds("more than twice as strong", lopsided["share"] > 100 * 2 / 3)
says(
    "about 5 points **more** often than if they chose at random, and about 3 points",
    lopsided["at random"],
    -lopsided["the best"],
)
for panel in panels:
    holds(
        "both fail, in opposite directions",
        panel["at random"].iloc[[0, -1]] * [-1, 1] > 1,
        panel["the best"].iloc[[0, -1]] * [1, -1] > 1,
    )
    holds("removes the pattern, at both ends", panel["in proportion"].abs() < 1.5)
facing = sixths(evenly_armed.index, other_share)[["at random", "the best"]]
holds(
    "When neither mage has much of a choice, the error fades",
    facing.iloc[0].abs() < 1.5,
    facing.iloc[-1] * [-1, 1] > 5,
)
says("attacks of 60 and 40 casts the first three times in five", None, None)
holds("three times in five", chances({1: 60, 2: 40}, right)[1] == 0.6)
held = pd.DataFrame(fitted).loc["held-out log-likelihood"]
leads = held["in proportion"] - held
says("leads the first two by nearly 1,000", leads[["at random", "the best"]].min(), within=60)
says(
    "an exponent of 2 scored best, and 1 came second", *pd.Series(exponent_scores).nlargest(2).index
)
says("An exponent of 1 beats 2 by about 220", None, None, leads["by the square"], within=20)

parts = errors.diff()
holds("add up to between 3 and 4 points", -4 < errors.iloc[-1] < -3, -4 < even["at random"] < -3)
says("gives about 4 of them", -parts["so does the opponent"])
holds("each move it by less than half a point", parts.iloc[[1, 3]].abs() < 0.5)

estimate, low, high = (intervals[column] for column in ("estimate", "low", "high"))
says("**The total is 150**, to within 1", estimate["total"], None)
holds("to within 1", low["total"] > 149, high["total"] < 151, hidden.total == 150)
says("Health is about 100", estimate["health"], within=4)
holds("counts for next to nothing", high["shared"] < 0.1)
says("about **2** times", estimate["opposed"], within=0.1)
for role in ("attack", "defense"):
    says("Both exponents are near **1**", estimate[f"{role}_exponent"], within=0.1)
says("less than 1.92", 3.841 / 2)

holds("**Seven alternatives lose**", (trial["verdict"] != "tied").sum() == 7, len(trial) == 10)
holds(
    "**Two alternatives are left**",
    trial.loc[["our model", "both strike at once", "lucky blows"], "verdict"] == "tied",
)
at_once = replace(fit.rules, order="simultaneous")
holds(
    "exactly the same odds",
    np.allclose(*(duel.win_probabilities(all_duels[:200], r) for r in (fit.rules, at_once))),
)
says("health about 20 higher", trial.loc["lucky blows", "health"] - estimate["health"], within=4)
holds("far outside our interval", trial.loc["lucky blows", "health"] > high["health"] + 10)
holds(
    "The names told the truth",
    lost_by_swapping > 50,
    "Mud Missiles" in book.attacks,
    "Solar Shield" in book.defenses,
)
says("below 0.001 raises", inference._tuning.ALARM)
holds("the tests catch it", not known_wrong.fits)
holds("they raise no alarm", min(diagnosis.p_values.values()) > 0.01)

fizzles = pd.DataFrame(fizzle_scores)
holds(
    "with fizzles the best health is higher",
    fizzles.idxmax().is_monotonic_increasing,
    fizzles.idxmax().is_unique,
)
holds("the two best scores are close", np.ptp(fizzles.max()) < 2)
holds("six fitted parameters", len(intervals) == 6)
says("give a p-value of 1 when", diagnosis.p_values["trees"])
says("takes about 20 minutes more", None)
misses = known_wrong.calibration["observed"] - known_wrong.calibration["predicted"]
holds(
    "The wrong rule of choice looks calibrated, but its errors show spell by spell",
    "calibration" not in known_wrong.alarms,
    misses.abs() < 0.025,
    "spells" in known_wrong.alarms,
    known_wrong.residuals["residual"].abs().mean()
    > 1.5 * diagnosis.residuals["residual"].abs().mean(),
)
holds(
    "that for choice in proportion stays near zero",
    sixths(evenly_armed.index, other_share)["in proportion"].abs() < 2.5,
)
holds("cannot tell the two rules apart", table["verdict"] == "tied")
holds("The fitted health about doubles", 1.7 < table["health"].max() / table["health"].min() < 2.3)
wrong_by_spell = known_wrong.residuals["residual"]
holds(
    "It overrates all six attacks, and it underrates five of the six defenses",
    wrong_by_spell[list(book.attacks)] < 0,
    (wrong_by_spell[list(book.defenses)] > 0).sum() == 5,
)
