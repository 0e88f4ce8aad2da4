"""The playground, worked in a real browser as a person would work it."""

import re

import numpy as np
import pytest

from manasci import duel, puzzle
from manasci.reporting._playground import playground_html

WORLD = puzzle.PUBLISHED
BOOK = WORLD.book
NO_MANA = dict.fromkeys(BOOK.elements, 0)


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    path = tmp_path_factory.mktemp("pages é") / "playground.html"
    path.write_text(playground_html(), encoding="utf-8")
    return path.as_uri()


@pytest.fixture(scope="module")
def tab(browser_path):
    api = pytest.importorskip("playwright.sync_api", reason="playwright is not installed")
    with api.sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=browser_path)
        yield browser.new_page(reduced_motion="reduce")
        browser.close()


@pytest.fixture
def page(tab, address):
    """The page, fresh. Every test ends by checking that it asked for nothing and did not fail."""
    requests, errors = [], []
    listeners = {
        "request": lambda request: requests.append(request.url),
        "pageerror": lambda error: errors.append(error),
        # A request that the page's own security policy stops shows up only here.
        "console": lambda message: errors.append(message.text),
    }
    for event, listener in listeners.items():
        tab.on(event, listener)
    tab.set_viewport_size({"width": 1100, "height": 900})
    tab.goto("about:blank")
    tab.goto(address)
    yield tab
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    assert ({url.partition("#")[0] for url in requests}, errors) == ({address}, [])


def set_up(page, spells, rival=None, mana=None):
    page.click("#clear")
    for name in spells:
        page.click(f'input[value="{name}"]')
    # Dark goes first. Until it is set, the others may not exceed the day's total.
    for element, strength in sorted((mana or {}).items(), key=lambda item: item[0] != "dark"):
        page.fill(f"#mana-{element}", str(strength))
    if rival:
        menus = page.locator("select[name=rival]")
        for slot, name in [(1, ""), (2, ""), *enumerate(rival)]:
            menus.nth(slot).select_option(name)


def values(page, selector):
    return page.eval_on_selector_all(selector, "found => found.map(data => Number(data.value))")


def assert_agrees(page, spells, rival=WORLD.rival, mana=WORLD.today):
    expected = puzzle.score(spells, rival=rival, mana=mana)
    assert values(page, "#win-rate data") == pytest.approx([expected.win_probability], abs=1e-9)
    # Leads under 1e-9 are ties, and a lead of just that size may round either way.
    leads = puzzle.ranking(rival=rival, mana=mana)["win_probability"] - expected.win_probability
    borderline = leads.between(0.8e-9, 1.2e-9).sum()
    assert abs(int(page.inner_text("#rank")) - expected.rank) <= borderline
    assert ("Nobody wins" in page.inner_text("#remark")) == expected.nobody_wins


def random_setting(random):
    spells, rival = (
        random.choice(BOOK.names, random.choice([1, 2, 3, 3, 3]), replace=False).tolist()
        for _ in range(2)
    )
    strengths = random.integers(0, random.choice([4, 50, 50, 101]), len(BOOK.elements))
    return spells, rival, dict(zip(BOOK.elements, strengths.tolist(), strict=True))


def test_the_page_names_nothing_to_fetch():
    html = playground_html()
    assert set(re.findall(r'(?:src|href)="([^"]*)"', html)) == {"data:,", "index.html"}
    assert not re.search(r"https?:|url\(|@import", html)


def test_clicking_through_random_settings_gives_the_python_solvers_numbers(page):
    page.click("#spoil")
    random = np.random.default_rng(0)
    for _ in range(5):
        spells, rival, mana = random_setting(random)
        set_up(page, spells, rival, mana)
        assert_agrees(page, spells, rival, mana)
        top = puzzle.ranking(rival=rival, mana=mana)["win_probability"][:10]
        assert values(page, "#top data") == pytest.approx(top.tolist(), abs=1e-9)
        attacks = [BOOK.find(name) for name in sorted(rival) if name in BOOK.attacks]
        powers = {
            spell.name: [duel.attack_power(spell, mana)]
            if spell.kind == "attack"
            else [duel.defense_power(spell, foe, mana, BOOK, WORLD.rules) for foe in attacks]
            for spell in BOOK.spells
        }
        shown = [re.findall(r"\d+", text) for text in page.locator(".power").all_inner_texts()]
        assert shown == [list(map(str, powers[name])) for name in BOOK.names]


def test_the_whole_ranking_agrees_on_random_and_extreme_days(page):
    random = np.random.default_rng(1)
    settings = [random_setting(random)[1:] for _ in range(12)]
    settings += [
        (WORLD.rival, NO_MANA),
        (WORLD.rival, dict.fromkeys(BOOK.elements, 1)),
        (WORLD.rival, dict.fromkeys(BOOK.elements, 100)),
        (BOOK.defenses[:3], WORLD.today),
        # One blow in 400 lands, and deals 1.
        (["Flying Fireball", "Abyssal Armor"], NO_MANA | {"fire": 2, "water": 100}),
    ]
    for rival, mana in settings:
        shown = page.evaluate("([r, m]) => new Day(world, m).ranking(r)", [list(rival), mana])
        table = puzzle.ranking(rival=rival, mana=mana)
        assert {tuple(row["spells"]): row["chance"] for row in shown} == pytest.approx(
            dict(zip(table["spells"], table["win_probability"], strict=True)), abs=1e-9
        )


def test_the_optimum_and_the_players_spells_wait_for_the_spoiler_button(page):
    board = puzzle.leaderboard()
    best = board.iloc[0]

    def results():
        return page.text_content(".score") + page.text_content("#leaderboard")

    def assert_nothing_is_spoiled():
        assert not [name for name in BOOK.names if name in results()]
        assert f"{best['exact']:.2%}" not in results()
        assert values(page, "#leaderboard td:last-child data") == board["exact"][1:].tolist()

    assert_nothing_is_spoiled()
    page.click("#spoil")
    assert ", ".join(best["spells"]) in page.inner_text("#top tbody tr")
    assert all(", ".join(spells) in page.inner_text("#leaderboard") for spells in board["spells"])
    page.click("#spoil")
    assert_nothing_is_spoiled()


def test_the_leaderboard_places_you_in_the_published_duel_whatever_the_sliders_say(page):
    spells = ["Mud Missiles", "Lava Levee"]
    set_up(page, spells, mana={"fire": 0})
    rates = values(page, "#leaderboard td:last-child data")
    assert rates == sorted(rates, reverse=True)
    assert values(page, "#leaderboard .yours data") == pytest.approx(
        [puzzle.score(spells).win_probability]
    )
    page.click("#reset")
    assert_agrees(page, spells)


def test_a_duel_follows_the_rules_blow_by_blow(page):
    set_up(page, ["Rainbow Rays", "Flying Fireball", "Lava Levee"])
    page.click("#step")
    assert page.locator("#blows li").count() == 1
    page.click("#skip")
    health, attackers = [WORLD.rules.health] * 2, []
    for line in page.locator("#blows li").all_text_contents():
        found = re.fullmatch(
            r"\d+(You cast|The rival casts) (.+), rolling (\d+) of (\d+); "
            r"(.+) rolls (\d+) of (\d+)\. (\d+|no) damage",
            line,
        )
        attack, defense = BOOK.find(found[2]), BOOK.find(found[5])
        roll, power, parry, guard = (int(found[group]) for group in (3, 4, 6, 7))
        assert 1 <= roll <= power == duel.attack_power(attack, WORLD.today)
        assert 1 <= parry <= guard
        assert guard == duel.defense_power(defense, attack, WORLD.today, BOOK, WORLD.rules)
        assert found[8] == (str(roll - parry) if roll > parry else "no")
        assert min(health) > 0
        attackers.append(found[1])
        health[found[1] == "You cast"] -= max(roll - parry, 0)
    assert len(set(attackers[::2])) == len(set(attackers[1::2])) == 1
    assert values(page, "progress") == [max(left, 0) for left in health]
    assert min(health) <= 0
    assert page.inner_text("#duel-status").startswith("You win") == (health[0] > 0)


def test_replayed_duels_are_won_as_often_as_the_solver_says(page):
    spells, count = ["Flying Fireball", "Lava Levee", "Rainbow Rays"], 40_000
    wins = page.evaluate(
        """([spells, count]) => sum(Array.from({ length: count }, () => {
            const replay = new Replay(publishedDay, spells, world.rival);
            while (replay.winner === null) replay.nextBlow();
            return 1 - replay.winner;
        }))""",
        [spells, count],
    )
    six_standard_errors = 3 / count**0.5
    exact = puzzle.score(spells).win_probability
    assert wins / count == pytest.approx(exact, abs=six_standard_errors)


def test_stalemates_and_very_slow_duels_end(page):
    spells = ["Flying Fireball", "Abyssal Armor"]
    set_up(page, spells, spells, NO_MANA)
    assert_agrees(page, spells, spells, NO_MANA)
    assert page.is_disabled("#play")
    assert "Nobody wins" in page.inner_text("#duel-status")
    page.fill("#mana-fire", "2")
    page.fill("#mana-water", "100")
    page.click("#skip")
    assert re.search(r"wins? on blow \d+,\d{3}", page.inner_text("#duel-status"))
    assert page.locator("#blows li").count() == 200


def box(page, element):
    return page.locator(f"input[type=text][data-element={element}]")


def test_dark_follows_until_it_is_set_as_in_the_score_command(page, cli):
    spells = ["Balefire Blast", "Abyssal Armor", "Solar Shield"]
    set_up(page, spells)
    typed = []
    for element, strength in [("water", 20), ("fire", 0), ("dark", 150), ("water", 150)]:
        box(page, element).fill(str(strength))
        typed.append((element, strength))
        mana = ",".join(f"{name}={value}" for name, value in dict(typed).items())
        result = cli("score", *spells, "--mana", mana, "--json").json
        assert values(page, "#win-rate data") == pytest.approx([result["win_probability"]])
        assert page.inner_text("#rank") == str(result["rank"])
        assert {e: float(box(page, e).input_value()) for e in BOOK.elements} == result["mana"]
    page.click("#reset")
    box(page, "water").fill("20")
    assert_agrees(page, spells, mana={"water": 20})


def test_mana_that_cannot_be_used_stays_as_typed_with_the_reason(page):
    set_up(page, ["Mud Missiles"])
    water = box(page, "water")
    reasons = {
        "150": "over the total of 150",
        "999": "cannot be over 150",
        "-5": "negative",
        "2.5": "whole number",
        "2,5": "whole number",
        "lots": "must be a number",
        "": "must be a number",
    }
    for typed, reason in reasons.items():
        water.fill(typed)
        water.blur()
        assert (water.input_value(), water.get_attribute("aria-invalid")) == (typed, "true")
        assert reason in page.inner_text("#water-problem")
        assert f"still using {WORLD.today['water']}" in page.inner_text("#water-problem")
    assert_agrees(page, ["Mud Missiles"])
    water.fill("70")  # Too much, until there is less Fire.
    box(page, "fire").fill("0")
    assert page.inner_text("#water-problem") == ""
    assert_agrees(page, ["Mud Missiles"], mana={"water": 70, "fire": 0})


def test_a_refused_number_leaves_the_last_accepted_one_and_not_its_first_digit(page):
    set_up(page, ["Mud Missiles"])
    fire = box(page, "fire")
    fire.select_text()
    fire.press_sequentially("60")
    assert f"still using {WORLD.today['fire']}" in page.inner_text("#fire-problem")
    assert_agrees(page, ["Mud Missiles"])
    page.wait_for_function("() => saveTimer === null")
    assert "fire" not in page.url
    for keys in ("Backspace Backspace 3 0", "Backspace Backspace 6 0"):
        for key in keys.split():
            fire.press(key)
        assert_agrees(page, ["Mud Missiles"], mana={"fire": 30})
    message = page.locator("#fire-problem").bounding_box()
    assert 0 <= message["y"] - fire.bounding_box()["y"] < 50


@pytest.mark.parametrize(("stray", "pause"), [("x", 0), (" ", 0), ("-", 0), ("7", 1100)])
def test_a_stray_key_leaves_the_value_that_was_taken(page, stray, pause):
    set_up(page, ["Mud Missiles"])
    fire = box(page, "fire")
    fire.select_text()
    fire.press_sequentially("30")
    page.wait_for_timeout(pause)
    fire.press_sequentially(stray)
    assert_agrees(page, ["Mud Missiles"], mana={"fire": 30})
    fire.press("Backspace")
    assert (fire.input_value(), page.inner_text("#fire-problem")) == ("30", "")


def test_the_address_keeps_all_but_the_spoiler(page):
    spells, rival = ["Mud Missiles", "Lava Levee"], ["Rainbow Rays", "Solar Shield"]
    set_up(page, spells, rival, {"water": 20})
    page.click("#spoil")
    page.wait_for_function("() => saveTimer === null")
    page.reload()
    assert_agrees(page, spells, rival, {"water": 20})
    assert page.locator("input[name=spell]:checked").count() == 2
    assert page.is_hidden("#spoilers")
    box(page, "fire").fill("10")
    assert_agrees(page, spells, rival, {"water": 20, "fire": 10})


def test_a_pasted_address_is_used_and_its_faults_are_named(page, address):
    page.goto(f"{address}#spells=Mud+Missiles&dark=3&water=-1&rival=constructor&<b>=1")
    page.wait_for_selector("#win-rate data")
    assert_agrees(page, ["Mud Missiles"], mana={"dark": 3})
    problems = page.inner_text("#address-problem")
    assert all(part in problems for part in ("Water cannot be negative", "“rival”", "“<b>”"))


def test_a_finished_duel_stays_until_a_new_one_is_asked_for(page):
    set_up(page, ["Rainbow Rays", "Lava Levee"])
    page.click("#skip")
    ended = page.inner_text("#blows"), page.inner_text("#duel-status")
    for button in ("#step", "#skip", "#play"):
        page.click(button, force=True)
    assert (page.inner_text("#blows"), page.inner_text("#duel-status")) == ended
    page.click("#again")
    assert values(page, "progress") == [WORLD.rules.health] * 2
    page.click("#skip")
    assert "of 2 on these settings" in page.inner_text("#duel-status")


def test_it_works_by_keyboard_alone_at_phone_width(page):
    def tab_to(selector, *keys):
        for _ in range(30):
            page.keyboard.press("Tab")
            if page.evaluate("selector => document.activeElement.matches(selector)", selector):
                break
        else:
            pytest.fail(f"Tab does not reach {selector}")
        for key in keys:
            page.keyboard.press(key)

    page.set_viewport_size({"width": 320, "height": 640})
    spells = ["Balefire Blast", "Hammer of the Heavens", "Lava Levee", "Wall of Wailing Winds"]
    for name in spells:
        tab_to(f'input[value="{name}"]', "Space")
    tab_to("#mana-fire", "ArrowRight", "ArrowRight")
    tab_to("select", "ArrowDown", "ArrowDown")  # Past Mud Missiles, which the rival has already.
    rival = ["Obsidian Onslaught", *WORLD.rival[1:]]
    assert_agrees(page, spells[1:], rival, {"fire": WORLD.today["fire"] + 2})
    summary = page.locator("#summary").bounding_box()
    assert 0 < summary["y"] < 640
    tab_to("#spoil", "Enter")
    assert page.is_visible("#top")
    tab_to("#play", "Enter")
    page.wait_for_selector("#blows li:nth-child(2)")
    tab_to("#skip", "Enter")
    assert "You have won" in page.inner_text("#duel-status")
    assert page.evaluate("document.documentElement.scrollWidth") <= 320
