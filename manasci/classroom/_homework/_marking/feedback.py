"""Each student's page of their truth beside their answer."""

from manasci._pages import render
from manasci.classroom._homework._marking.mark import NO_ANSWER, Mark
from manasci.classroom._homework._marking.scores import WEIGHTS, Scale, spellbook_facts
from manasci.classroom._homework._students.key import Student
from manasci.classroom._homework.reasons import Reason
from manasci.duel import (
    BasePower,
    Best,
    ChoiceRule,
    Critical,
    Difference,
    Larger,
    Uniform,
    Weighted,
    WholeRoll,
)
from manasci.puzzle import World

_TEMPLATE = "classroom/_homework/_marking/pages/feedback.html"
_BEST_SHOWN = 3
_WHICH_COUNTS = "More than one answer may be yours, and it is not certain which should count."
_NOT_READ = "Your file arrived, but it could not be read."
_EXPLANATIONS: dict[str, str] = {
    Reason.NO_FILE: (
        "Your upload arrived, but not the hand-in.json that the notebook's last cell writes."
    ),
    Reason.DAMAGED: _NOT_READ,
    Reason.UNOPENED: _NOT_READ,
    Reason.ANOTHERS: "A file under your name answers another student's puzzle.",
    Reason.UNKNOWN_PUZZLE: (
        "The file that you uploaded does not answer the puzzle that you were given."
    ),
    Reason.UNCLEAR_ORDER: _WHICH_COUNTS,
    Reason.MAYBE_WITHDRAWN: _WHICH_COUNTS,
    Reason.MAYBE_THEIRS: (
        "An answer may be yours, but the name that came with it does not show that."
    ),
    Reason.BLANK: "Your answer was blank.",
    Reason.NOT_SUBMITTED: "You began an answer, but you did not submit it.",
    Reason.WITHDRAWN: "You sent a later answer, and it could not be read.",
    Reason.NO_PUZZLE: "You have not been given a puzzle yet.",
    Reason.UNKNOWN_SPELL: "One of the names in your answer is not a spell in your puzzle.",
    Reason.BLANK_SPELL: "Your answer has fewer than three spells.",
    Reason.TOO_MANY_SPELLS: "Your answer has more than three spells.",
    Reason.DUPLICATE_SPELL: "Your answer names one spell twice.",
}


def feedback_page(student: Student, mark: Mark, shown_as: str) -> str:
    """One student's page. Until their answer is marked it keeps the truth back.

    Args:
        student: Whose page it is.
        mark: Their mark, or the row that says why they have none.
        shown_as: Their name on the class's page.

    Returns:
        The HTML.
    """
    if mark.pick is None:
        return render(_TEMPLATE, mark=mark, shown_as=shown_as, why=_why_not_marked(mark))
    world = student.world
    scale = Scale(world)
    return render(
        _TEMPLATE,
        weights=WEIGHTS,
        mark=mark,
        shown_as=shown_as,
        world=world,
        random_play=scale.random_play,
        best=scale.table.head(_BEST_SHOWN).to_dict("records"),
        facts=mark.model.facts if mark.model else spellbook_facts(world, None),
        rules=_rules_in_words(world),
    )


def _why_not_marked(mark: Mark) -> str:
    """Explain to a student why they have no mark. The mark's own notes are for the instructor."""
    kind = mark.reason.kind if mark.reason else ""
    if mark.status == NO_ANSWER and kind not in _EXPLANATIONS:
        return "No answer was received."
    why = _EXPLANATIONS.get(kind, "Your answer arrived, but it could not be read.")
    if kind in (Reason.DAMAGED, Reason.UNOPENED):
        return (
            f"{why} {mark.fault} Run the last cell of your notebook again. Send the hand-in.json "
            "that it writes, and do not edit it or pack it."
        )
    return f"{why} {mark.fault}" if kind == Reason.UNKNOWN_SPELL else why


def _rules_in_words(world: World) -> dict[str, str]:
    rules = world.rules
    a_health, b_health = rules.healths
    health = f"{a_health:g} each"
    if a_health != b_health:
        health = f"{a_health:g} for side A and {b_health:g} for side B. This was the twist."
    return {
        "Mana": f"It adds up to {world.total}. Today the hidden element's strength is "
        f"{world.today[world.hidden]:g}.",
        "Health": health,
        "Power": _power_in_words(world),
        "Defense": f"An element counts ×{rules.shared:g} if the attack has it too. It counts "
        f"×{rules.opposed:g} if it opposes an element of the attack.",
        "Choice of attack": _choice_in_words(rules.attack_choice),
        "Choice of defense": _choice_in_words(rules.defense_choice),
        "Damage": _damage_in_words(world),
    }


def _power_in_words(world: World) -> str:
    match world.rules.power:
        case Larger():
            return "The larger of a spell's two strengths. This was the twist."
        case BasePower(bases):
            each = ", ".join(f"{name} {base:g}" for name, base in bases.items())
            return (
                f"The sum of a spell's two strengths, plus its base ({each}). This was the twist."
            )
    return "The sum of a spell's two strengths."


def _damage_in_words(world: World) -> str:
    match world.rules.damage:
        case Difference():
            return "The attacker's roll minus the defender's."
        case WholeRoll():
            return "The attacker's whole roll, if it beats the defender's."
        case Critical(chance, multiplier):
            return (
                f"The attacker's roll minus the defender's, multiplied by {multiplier:g} in "
                f"{chance:.0%} of hits. This was the twist."
            )
    return f"The rule called {world.rules.damage.name}."


def _choice_in_words(choice: ChoiceRule) -> str:
    match choice:
        case Uniform():
            return "At random."
        case Best():
            return "The most powerful."
        case Weighted(exponent):
            return f"In proportion to its power, raised to the exponent {exponent:g}."
    return f"The rule called {choice.name}."
