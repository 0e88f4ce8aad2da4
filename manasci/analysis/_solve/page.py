"""What `solve` found, as HTML: for Jupyter, and as one page that needs no network or scripts."""

from html import escape

from manasci.analysis._log.hidden import HIDDEN
from manasci.analysis._solve.account import WARNING, Section, answer_sections, evidence_sections
from manasci.analysis._solve.findings import Findings
from manasci.duel import rules_in_words

_PAGE = """<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<link rel="icon" href="data:,">
<title>What the log says about today's duel</title>
<style>
body {{ max-width: 56rem; margin: 0 auto; padding: 0 1rem 3rem; color: #1f2328; background: #fff;
  font: 1rem/1.55 system-ui, sans-serif; overflow-wrap: break-word; }}
h1, h2 {{ line-height: 1.25; }}
h1 {{ font-size: clamp(1.5rem, 5vw, 2rem); }}
h2 {{ font-size: 1.3rem; margin-top: 2.2rem; }}
p, li {{ margin: 0.4rem 0; }}
ol {{ padding-left: 1.5rem; }}
.answer {{ font-size: 1.2rem; font-weight: 600; }}
.warning {{ background: #fff8c5; border-left: 4px solid #9a6700; padding: 0.5rem 0.7rem; }}
table {{ border-collapse: collapse; margin: 0.6rem 0; font-size: 0.92rem; }}
td {{ padding: 0.3rem 1rem 0.3rem 0; border-top: 1px solid #d1d9e0; vertical-align: top; }}
td:first-child, td:last-child {{ overflow-wrap: anywhere; min-width: 6rem; }}
td:last-child {{ padding-right: 0; }}
pre {{ overflow-x: auto; background: #f6f8fa; padding: 0.7rem; font-size: 0.85rem; }}
</style>
</head>
<body>
<h1>What the log says about today's duel</h1>
{body}
</body>
</html>
"""
_POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"


def page(solution: Findings) -> str:
    return _PAGE.format(policy=_POLICY, body=body(solution))


def body(solution: Findings) -> str:
    answer = (_html(section, solution) for section in answer_sections(solution))
    evidence = (_html(section, solution) for section in evidence_sections(solution))
    return "\n".join([*answer, _rules(solution), *evidence])


def _html(section: Section, solution: Findings) -> str:
    parts = [f"<h2>{escape(section.title)}</h2>"] if section.title else []
    for place, line in enumerate(section.sentences):
        kind = "warning" if line.startswith(WARNING) else "answer" * (section.leads and not place)
        parts.append(f'<p class="{kind}">{escape(line)}</p>' if kind else f"<p>{escape(line)}</p>")
    if section.has_figure and solution.curves:
        parts.append(solution.curves._images())
    if section.rows:
        cells = ("".join(f"<td>{escape(cell.strip())}</td>" for cell in r) for r in section.rows)
        parts += ["<table>", *(f"<tr>{row}</tr>" for row in cells), "</table>"]
    if section.code:
        parts.append(f'<pre tabindex="0">{escape(section.code)}</pre>')
    return "\n".join(parts)


def _rules(solution: Findings) -> str:
    fit, own = solution.fit, {}
    if curves := solution._answering_curves:
        fit = curves.formula_fit
        own = {
            r: s for r, s in curves.words.items() if not isinstance(getattr(fit.hypothesis, r), str)
        }
        if not solution._health_has_a_scale:
            own["health"] = "Both mages start with the same health."
    told = rules_in_words(fit.rules, solution._opposed_pairs, own)
    title, note = (
        "The rules",
        "These are the rules that fit the log best. The numbers are estimates.",
    )
    if not solution.diagnosis.fits:
        title, note = (
            "The closest rules",
            "These rules fail the tests, so some part of them is wrong.",
        )
    mana = (
        "Each spell is an attack or a defense, made of two elements whose strengths change daily."
    )
    if solution._hidden["used"]:
        mana += f" The log does not record one element, which is called {HIDDEN.title()} here."
    steps = "".join(f"<li>{escape(step)}</li>" for step in told.steps)
    return (
        f"<h2>{title}</h2>\n<p>{note}</p>\n<p>{mana}</p>\n<p>{escape(told.opening)}</p>\n"
        f"<ol>{steps}</ol>\n<p>{escape(told.opposites)}</p>"
    )
