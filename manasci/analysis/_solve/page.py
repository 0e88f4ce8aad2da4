"""What `solve` found, as HTML: for Jupyter, and as one page that needs no network or scripts."""

from typing import Any

from manasci._pages import Section, render
from manasci.analysis._log.hidden import HIDDEN
from manasci.analysis._solve.account import answer_sections, evidence_sections
from manasci.analysis._solve.findings import Findings
from manasci.duel import rules_in_words


def page(solution: Findings) -> str:
    """The whole web page."""
    return render("analysis/_solve/page.html", **_values(solution))


def body(solution: Findings) -> str:
    """The page's content, with no heading and no style, for Jupyter."""
    return render("analysis/_solve/body.html", **_values(solution))


def _values(solution: Findings) -> dict[str, Any]:
    return {
        "answer": answer_sections(solution),
        "about_the_rules": _about_the_rules(solution),
        "rules": _rules(solution),
        "evidence": evidence_sections(solution),
        "images": solution.curves._images() if solution.curves else "",
    }


def _about_the_rules(solution: Findings) -> Section:
    title = "The rules"
    note = "These are the rules that fit the log best. The numbers are estimates."
    if not solution.diagnosis.fits:
        title = "The closest rules"
        note = "These rules fail the tests, so some part of them is wrong."
    mana = (
        "Each spell is an attack or a defense, made of two elements whose strengths change daily."
    )
    if solution._hidden["used"]:
        mana += f" The log does not record one element, which is called {HIDDEN.title()} here."
    return Section("rules", title, [note, mana])


def _rules(solution: Findings) -> Any:
    """The fitted rules in words. A rule that was fitted as a curve is told in the curves' words."""
    fit, own = solution.fit, {}
    if curves := solution._answering_curves:
        fit = curves.formula_fit
        own = {
            r: s for r, s in curves.words.items() if not isinstance(getattr(fit.hypothesis, r), str)
        }
        if not solution._health_has_a_scale:
            own["health"] = "Both mages start with the same health."
    return rules_in_words(fit.rules, solution._opposed_pairs, own)
