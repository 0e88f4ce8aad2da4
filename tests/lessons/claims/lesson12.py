from manasci.analysis._baselines import set_network as _set_network

best = puzzle.ranking().iloc[0]
says("lower the log-loss by about 0.04", gains["attacks facing defenses"])
holds("do nothing", gains[["attacks facing attacks", "defenses facing defenses"]].abs() < 5e-4)
says("gain about 0.003", gains["slopes on other elements"])
holds("turn each duel into twelve", len(symmetries) == 12)
says("the trees score about 0.44", renamed_loss[0], within=0.012)
says("they score about 0.45", renamed_loss[is_fair][1:].mean(), within=0.012)
says("a coin, which scores 0.69", np.log(2))
holds("they do worse than a coin", renamed_loss[~is_fair] > np.log(2))
says("A gap of 0.01", renamed_loss[is_fair][1:].mean() - renamed_loss[0], within=0.008)
says("Each short log has 2,000 duels", len(short_logs[0]))
says("from about 0.52 to about 0.45", *copying["held-out log-loss"].mean(), within=0.012)
says("all 40,000 training duels", len(training))
losses = {name: row["held-out log-loss"] for name, row in results.items()}
holds(
    "nearly what the trees got",
    copying["held-out log-loss"].mean().min() < losses["mirrored trees, with Dark"] + 0.02,
)
holds("none comes within ten points", copying["truly wins"].max() < best.win_probability - 0.1)
holds(
    "share Fire",
    example.tolist() == [today["fire"], 0, today["air"], today["fire"], 0, today["light"]],
)
holds("about two hundred", 150 < sum(values.size for values in averaging_weights.values()) < 250)
holds(
    "already forecasts better than the trees",
    losses["averaging"] < losses["mirrored trees, with Dark"],
)
says(
    "Its pick wins **80.1%**, and the best wins 83.5%",
    results["averaging"]["truly wins"],
    best.win_probability,
)
by_gap = averaging_residuals["residual", "mean"]
holds("The residuals rise steadily", by_gap.diff().dropna() > -0.7, by_gap.iloc[0] < -2)
holds("over ten points more often", by_gap.iloc[-1] > 10)
holds(
    "Perhaps a mage always uses the best",
    best_only_residuals["residual", "mean"].iloc[4:] < 0,
    best_only_report["held-out log-loss"] < losses["averaging"],
)
holds("the trend is gone", attention_residuals["residual", "mean"].abs() < 1.5)
says("from about 0.43 to about 0.39", losses["averaging"], losses["attention"])
holds(
    "**Flying Fireball, Vaporous Vambrace and Wall of Wailing Winds**",
    pick(attention_model)[0] == best.spells,
)
says("It wins **83.5%**", results["attention"]["truly wins"])
alone, ratio = ablation.loc["attention alone"], ablation.loc["ratio alone"]
holds(
    "forecasts as well as both changes together, and finds the best spells",
    abs(alone["held-out log-loss"] - losses["attention"]) < 0.002,
    alone["truly wins"] > best.win_probability - 1e-6,
)
holds(
    "less than half of the gain, and it keeps the old pick",
    (losses["attention"] + losses["averaging"]) / 2
    < ratio["held-out log-loss"]
    < losses["averaging"],
    ratio["truly wins"] == results["averaging"]["truly wins"],
)
holds("No family helps now", pd.Series(new_gains) < 3e-4)
says("It is close to 1.", exponent(*attention_by_power(attention_weights)), within=0.15)
flat, steep = (exponent(*attention_by_power(trained[name][0])) for name in list(worlds)[:2])
says("is about 0.2.", flat, within=0.12)
says("is about 1.7.", steep, within=0.12)
holds("both values are pulled a little towards 1", flat > 0, steep < 2)
holds("no group holds more than one element", to_six.sum(axis=-1) <= 1)
# Lesson 4's claims check its own network's score.
holds("a little behind lesson 4's network, which scored 0.42", 0.42 < losses["averaging"] < 0.44)
shortfall = abroad["best"] - abroad["truly wins"]
holds("the best spells in the first two worlds", shortfall.iloc[:2] < 0.002)
holds("a few points short", 0.01 < shortfall.iloc[2] < 0.05)
too_much = promises["promise"] - promises["truth"]
holds("the best on all seven days", promises["best"] - promises["truth"] < 0.001)
says(
    "about 2 points too much today, and about 8 points",
    100 * too_much["today"],
    100 * too_much.max(),
    within=1.5,
)
holds(
    "only in the two storms where a win is almost certain",
    (too_much < 0.005) == (promises["truth"] > 0.99),
    (promises["truth"] > 0.99).sum() == 2,
)
holds("The truth does change", with_more_health > best.win_probability + 0.05)
holds("The mended model brings that attack", odd_spell in after, odd_spell not in before)

# The package's network is the lesson's. Its two further inputs are 0 under this chart.
same_weights = attention_weights | {
    "first": np.vstack([attention_weights["first"], np.ones((2, 24))])
}
package = _set_network.SetNetwork(book, hidden.total, same_weights).model()
holds("**set network**", abs(package.predict(testing) - attention_model(testing)) < 1e-4)
package = _set_network.fit_set_network(training.drop(columns="dark"), book)
holds(
    "**Deep Sets**", abs(report(package.predict)["held-out log-loss"] - losses["attention"]) < 0.002
)
