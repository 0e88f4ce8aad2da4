"""What `solve` found, in sections of plain text. The terminal and the web page both show them."""

from collections.abc import Iterable
from typing import Any

from manasci._doubts import Doubt, Level
from manasci._pages import Section, TextTable
from manasci._text import ASSUMPTION
from manasci.analysis._lab.ranking import preferred
from manasci.analysis._solve.findings import Findings

_SHOWN = 8
_DAMAGE = {
    "armour": "the attacker's roll minus flat armour, a share of the defense's power",
    "difference": "the attacker's roll minus the defender's",
    "fixed": "a fixed amount on a hit (so health counts hits)",
    "roll": "the attacker's whole roll on a hit",
}
_CHOICE = {
    "best": "the most powerful",
    "uniform": "at random",
    "weighted": "weighted, in proportion to power ** exponent",
}
_LABELS = {
    "shared": "multiplier for a shared element",
    "opposed": "multiplier for an opposed element",
}
_ORDER = {
    "coin": "a coin, or simultaneous blows; no log of winners can tell which",
    "a_first": "A strikes first (the advice is for A)",
    "b_first": "B strikes first (the advice is for A)",
}


def account(solution: Findings) -> str:
    """The whole answer with its evidence, as it is printed."""
    parts = []
    for section in [*answer_sections(solution), *evidence_sections(solution)]:
        lines = [f"  {line}" if section.title else line for line in section.sentences]
        rows = section.table.rows if section.table else []
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        lines += [f"  {'  '.join(map(str.ljust, row, widths))}".rstrip() for row in rows]
        # Code is not indented, so that it can be pasted.
        parts.append("\n".join(filter(None, [section.title, *lines, section.code])))
    return "\n\n".join(parts)


def answer_sections(solution: Findings) -> list[Section]:
    """The answer with its warnings. A warning that undermines the whole answer comes before it."""
    if solution.far_outside:
        answer = _far_guess(solution)
    elif solution.diagnosis.fits:
        answer = _answer(solution)
    else:
        answer = Section("guess", "", _guess(solution))
    severe = _warnings(doubt for doubt in solution.doubts if doubt.level is Level.SEVERE)
    others = _warnings(doubt for doubt in solution.doubts if doubt.level is not Level.SEVERE)
    found = [severe, answer, others, Section("assumption", "", [ASSUMPTION])]
    return [section for section in found if section.sentences]


def _warnings(doubts: Iterable[Doubt]) -> Section:
    return Section("warnings", "", [f"WARNING: {doubt.sentence}" for doubt in doubts])


def evidence_sections(solution: Findings) -> list[Section]:
    """The sections that follow the answer, and say what it rests on."""
    return [
        *_curves(solution),
        *(section(solution) for section in (_mana, _spells, _mechanism, _rivals)),
    ]


def _curves(solution: Findings) -> list[Section]:
    curves, lead = solution.curves, solution._curves_lead
    if not (curves and lead):
        return []
    per_1000 = 1000 / lead.rows
    versus = (
        f"On held-out days the curves {'gain' if lead.margin >= 0 else 'lose'} "
        f"{abs(lead.margin) * per_1000:.1f} +/- {lead.error * per_1000:.1f} in log-likelihood per "
        "1,000 duels, beside the best listed mechanism."
    )
    title = "A rule that is on no list" if solution.new_rule else "The curves"
    if lead.is_tie:
        versus += " That is no evidence of a new rule."
    found = [Section("curves", title, [*curves._lines, versus])]
    if curves.code:
        found.append(
            Section("formulas", "The formulas, to paste into Python", [], code=curves.code)
        )
    return found


def _answer(solution: Findings) -> Section:
    """The pick with its interval and its runners-up, for a model that passes the tests."""

    def rate(row: Any) -> str:
        return f"{row.win_probability:.1%} (95% interval {row.low:.1%} to {row.high:.1%})"

    rival, close = ", ".join(solution.scenario.rival), solution._runners_up
    lines = [
        f"Bring {', '.join(solution.recommendation)}.",
        f"Against {rival} it wins {rate(solution.loadouts.iloc[0])}.",
    ]
    lines.append("Runners-up that the data cannot rule out:" + " none." * close.empty)
    rows = [[f"{', '.join(row.spells)}: {rate(row)}"] for row in close[:_SHOWN].itertuples()]
    if len(close) > _SHOWN:
        rows.append([f"and {len(close) - _SHOWN} more"])
    return Section("answer", "", lines, TextTable([], rows))


def _far_guess(solution: Findings) -> Section:
    """The pick with no win rate, for a day that is far outside the log."""
    lines = [
        f"If the scenario is right, the best guess is {', '.join(solution.recommendation)}.",
        f"The log cannot say how often it wins against {', '.join(solution.scenario.rival)}, and "
        "no other loadout is ruled out.",
    ]
    return Section("guess", "", lines)


def _guess(solution: Findings) -> list[str]:
    """The sentences for a log that no model fits. The guess that forecasts better comes first."""
    closest, opinion = solution.loadouts.iloc[0], solution.second_opinion
    rival = ", ".join(solution.scenario.rival)
    lines = [
        f"The closest mechanism's guess is {', '.join(closest['spells'])}.",
        f"It puts that at {closest['win_probability']:.0%} against {rival}, but it is wrong about "
        "the log, so that figure may be far off, and no other loadout is ruled out.",
    ]
    if opinion is None:
        return lines
    spells, chance = ", ".join(opinion.spells), f"{opinion.win_probability:.0%}"
    scores = (
        f"On held-out days its log-loss is {opinion.log_loss:.3f}, and the mechanism's is "
        f"{opinion.mechanism_log_loss:.3f}. Lower is better."
    )
    if not opinion.leads:
        second = f"Second opinion, from the {opinion.model} model: {spells}, at {chance}."
        return [*lines, second, scores]
    return [
        f"The best guess is {spells}.",
        f"It comes from the {opinion.model} model, which has no mechanism, and forecasts best.",
        scores,
        f"It puts those spells at {chance} against {rival}. Such a model often promises too much.",
        *lines,
    ]


def _mana(solution: Findings) -> Section:
    hidden = solution._hidden
    if not hidden["used"]:
        lines = ["No spell uses a sixth element, so the log gives no sign of one."]
    elif not hidden["constant_total"]:
        lines = [
            f"A hidden element seems to oppose {hidden['opposes']}.",
            "The total is not constant, so its strength today is not known.",
        ]
    else:
        low, high = hidden["total_interval"]
        lines = [
            f"A hidden element opposes {hidden['opposes']}. Today it is {hidden['today']:g}.",
            f"The outcomes put the total at {hidden['total']} ({low:.1f} to {high:.1f}).",
        ]
    lines.append(f"Opposed pairs: {', '.join(map('/'.join, solution._opposed_pairs))}.")
    return Section("mana", "The mana", lines)


def _spells(solution: Findings) -> Section:
    how = [
        "Kinds come from the loadouts and elements from the slopes on mana.",
        "Both were then tested against their alternatives by the mechanism's likelihood.",
    ]
    rows = [
        [spell.name, spell.kind, " + ".join(spell.elements)]
        for spell in sorted(solution.book.spells, key=lambda spell: (spell.kind, spell.name))
    ]
    return Section("spells", "The spells", how, TextTable([], rows))


def _mechanism(solution: Findings) -> Section:
    names = solution.fit.hypothesis._names

    def described(role: str, known: dict[str, str]) -> str:
        is_built_in = isinstance(getattr(solution.fit.hypothesis, role), str)
        return known[names[role]] if is_built_in else f"your rule, {names[role]}"

    lines = [f"Turn order: {_ORDER.get(names['order'], _ORDER['coin'])}."]
    if solution._listed_diagnosis:
        title = f"The rest of the mechanism, under the curves, from {solution.duels:,} duels"
        lines += [
            str(solution.diagnosis),
            "Its parameters under the rules above, with 95% intervals:",
        ]
    else:
        title = f"The mechanism, of {len(solution.mechanisms)} tried on {solution.duels:,} duels"
        lines[:0] = [
            f"Damage: {described('damage', _DAMAGE)}.",
            f"Choice of attack: {described('attack_choice', _CHOICE)}.",
            f"Choice of defense: {described('defense_choice', _CHOICE)}.",
        ]
        if names["power"] != "sum":
            lines.append(f"Power: your rule, {names['power']}.")
        lines.append(str(solution.diagnosis))
        lines.append("Its parameters, with 95% intervals that allow for any rules tied with those:")
    rows, unshown = [], ["total"] if solution._health_has_a_scale else ["total", "health"]
    for name, values in solution.intervals().drop(unshown, errors="ignore").iterrows():
        estimate, low, high = (v if isinstance(v, str) else f"{v:.3g}" for v in values)
        label = _LABELS.get(name, name.replace("_", " "))
        rows.append([f"  {label} {estimate} ({low} to {high})"])
    return Section("mechanism", title, lines, TextTable([], rows))


def _rivals(solution: Findings) -> Section:
    """The listed mechanisms that came closest to the model that gave the answer."""
    mechanisms = solution.mechanisms
    if solution._listed_diagnosis:
        best = preferred(mechanisms)
        title = f"The best of {len(mechanisms)} listed mechanisms"
        return Section("rivals", title, [f"It has {best}.", str(solution._listed_diagnosis)])
    rows = []
    for row in mechanisms.query("not preferred and order != 'simultaneous'")[:_SHOWN].itertuples():
        tie = " (tied)" if row.rank == 1 else ""
        loss = f"{row.behind_per_1000:5.1f} +/- {row.standard_error:.1f}"
        rows.append([loss, f"{row.hypothesis}{tie}"])
    title = "Its closest rivals, by held-out log-likelihood lost per 1,000 duels"
    return Section("rivals", title, [], TextTable([], rows))
