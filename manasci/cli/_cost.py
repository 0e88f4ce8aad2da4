"""`manasci cost`: the order of Magic: The Gathering mana costs."""

import io
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from manasci._errors import InputError
from manasci._files import refuse_existing, refuse_inputs, write_files
from manasci.cli._output import JsonFlag, print_json, print_table, progress

if TYPE_CHECKING:
    from networkx import DiGraph

    from manasci.cli._cost_cards import Cards
    from manasci.costs import Cost

app = typer.Typer(
    help="Compare Magic: The Gathering mana costs. Write one as 2WW, or in quotes as '{2}{W/U}'.",
    no_args_is_help=True,
)


class Dialect(StrEnum):
    standard = "standard"
    forge = "forge"


DialectOption = Annotated[
    Dialect, typer.Option(help="In Forge's spelling, 2W is {2/W} and WU is {W/U}.")
]
ColumnOption = Annotated[
    str | None, typer.Option(metavar="HEADER", help="A table's cost column, if it is not found.")
]
EncodingOption = Annotated[
    str | None, typer.Option(metavar="NAME", help="A table's text encoding, such as cp1250.")
]
_CARDS = typer.Option(
    "--cards", metavar="FILE", help="A CSV with a cost column, or a Scryfall or MTGJSON file."
)

_SENTENCES = {
    "less": "{a} costs less than {b}.",
    "equal": "{a} costs the same as {b}.",
    "greater": "{a} costs more than {b}.",
    "incomparable": "{a} and {b} are incomparable.",
}
_EXAMPLE_COSTS = "0 1 W/P 2/W W/U W U 2 1W/U 1W 1U W/UW/U WW WU UU"
_FIGURE_FORMATS = ("png", "svg", "pdf")
_READABLE_CLASSES = 100
_DPI, _MOST_PIXELS = 150, 40_000_000
_MOST_NAMED = 30


@app.command()
def compare(
    a: Annotated[str, typer.Argument(metavar="A")],
    b: Annotated[str, typer.Argument(metavar="B")],
    method: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="Also show the answer of plain-counting, full-disambiguation, inequalities, "
            "twobrid-disambiguation or brute-force.",
        ),
    ] = None,
    dialect: DialectOption = Dialect.standard,
    as_json: JsonFlag = False,
) -> None:
    """Say whether cost A is less than, equal to or greater than cost B, or neither, and why."""
    from manasci import costs

    first, second = costs.parse(a, dialect.value), costs.parse(b, dialect.value)
    relation = costs.compare(first, second)
    result: dict[str, Any] = {"a": str(first), "b": str(second), "relation": relation}
    lines = [_SENTENCES[relation].format(a=first, b=second)]
    for key, paid, unpaid in (("pays_b_not_a", second, first), ("pays_a_not_b", first, second)):
        pool = costs.witness(unpaid, paid)
        result[key] = None if pool is None else dict(pool)
        if pool is None:
            lines.append(f"Every pool that pays {paid} pays {unpaid}.")
        else:
            lines.append(f"A pool of {pool} pays {paid} and not {unpaid}.")
    if method is not None:
        other = result["method"] = _second_opinion(method, first, second)
        verdict = "agrees" if other["relation"] == relation else f"wrongly says {other['relation']}"
        lines.append(f"The method {other['name']} {verdict}. {other['holds']}")
    if as_json:
        print_json(result)
    else:
        print("\n".join(lines))


@app.command()
def pay(
    cost: Annotated[str, typer.Argument(metavar="COST")],
    pool: Annotated[
        list[str], typer.Argument(metavar="POOL", help="Such as WWU, or '2 W, snow G, 4 life'.")
    ],
    dialect: DialectOption = Dialect.standard,
    as_json: JsonFlag = False,
) -> None:
    """Find a way to pay COST from POOL, spending as little life as possible."""
    from manasci.costs import Pool, can_pay, parse

    wanted, held = parse(cost, dialect.value), Pool(" ".join(pool))
    payment = can_pay(wanted, held)
    if as_json:
        print_json(
            {
                "cost": str(wanted),
                "pool": dict(held),
                "can_pay": payment is not None,
                "payment": payment
                and [{"symbols": str(part), "with": dict(paid)} for part, paid in payment.parts],
                "spent": payment and dict(payment.spent),
                "left": payment and dict(payment.left),
            }
        )
    elif payment is None:
        print(f"No: a pool of {held} cannot pay {wanted}.")
    else:
        print(f"Yes: a pool of {held} pays {wanted}.")
        for part, paid in payment.parts:
            print(f"  {part} with {paid}")
        print(f"That leaves {payment.left}.")


@app.command()
def cheaper(
    cost: Annotated[str, typer.Argument(metavar="COST")],
    file: Annotated[Path, _CARDS],
    strict: Annotated[bool, typer.Option("--strict", help="Leave out equal costs.")] = False,
    column: ColumnOption = None,
    encoding: EncodingOption = None,
    dialect: DialectOption = Dialect.standard,
    as_json: JsonFlag = False,
) -> None:
    """List the cards in a file that cost no more than COST, face by face."""
    from manasci.costs import parse

    limit = parse(cost, dialect.value)
    cards = _read_cards(file, dialect, column, encoding)
    faces = sorted(
        (face for face in cards.faces if (face.cost < limit if strict else face.cost <= limit)),
        key=lambda face: (-face.cost.mana_value, str(face.cost), face.name),
    )
    found = [
        {
            "name": face.name,
            "card": face.card,
            "cost": str(face.cost),
            "relation": "equal" if face.cost == limit else "less",
        }
        for face in faces
    ]
    if as_json:
        print_json({"cost": str(limit), "cheaper": found, **_accounting(cards)})
        return
    matches = len({face.card for face in faces})
    wording = "less than" if strict else "no more than"
    print(f"Cards that cost {wording} {limit}: {matches:,} of {cards.count:,}")
    if found:
        rows = ((_title(entry), entry["cost"], entry["relation"]) for entry in found)
        print_table(("Card", "Cost", "Relation"), rows)
    _print_outside(cards)


@app.command()
def hasse(
    given: Annotated[
        list[str] | None, typer.Argument(metavar="COST", help="Costs to include.")
    ] = None,
    file: Annotated[Path | None, _CARDS] = None,
    up_to: Annotated[
        str | None, typer.Option(metavar="COST", help="Keep only what costs no more than this.")
    ] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Draw it, as .png, .svg or .pdf.")
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace an existing file.")] = False,
    column: ColumnOption = None,
    encoding: EncodingOption = None,
    dialect: DialectOption = Dialect.standard,
    as_json: JsonFlag = False,
) -> None:
    """List or draw the Hasse diagram of the costs given, or of those in a card file."""
    from manasci.costs import hasse_graph, parse, parse_faces

    if out is not None:
        _check_figure_path(out, file, force)
    limit = None if up_to is None else parse(up_to, dialect.value)
    if not given and file is None:
        progress("No costs were given, so this is an example. List your own, or pass --cards FILE.")
        given, dialect = _EXAMPLE_COSTS.split(), Dialect.standard
    # `parse` is reached only by an empty cost, which it refuses with the reason.
    typed = [c for text in given or () for c in parse_faces(text, dialect.value) or [parse(text)]]
    cards = None if file is None else _read_cards(file, dialect, column, encoding)
    costs = _in_order(typed, cards, limit)
    graph = hasse_graph(costs)
    if out is not None:
        write_files({out: _draw(costs, typed if cards else [], out)}, force=force)
        if len(graph) > _READABLE_CLASSES:
            progress("The figure is large. Zoom in, or draw a part of it with --up-to COST.")
    if as_json:
        print_json(_diagram_as_data(graph, out, cards))
    else:
        _print_diagram(graph, out, cards)


def _check_figure_path(out: Path, cards_file: Path | None, force: bool) -> None:
    if out.suffix[1:].lower() not in _FIGURE_FORMATS:
        raise InputError(f"Cannot draw to {out}. End its name with .png, .svg or .pdf.")
    refuse_inputs([out], [cards_file])
    refuse_existing([] if force else [out])


def _in_order(typed: list["Cost"], cards: "Cards | None", limit: "Cost | None") -> list["Cost"]:
    """The typed costs and the cards' costs that are within the limit, by mana value."""
    costs = [*typed, *(face.cost for face in cards.faces)] if cards else typed
    kept = (cost for cost in costs if limit is None or cost <= limit)
    return sorted(kept, key=lambda cost: (cost.mana_value, str(cost)))


def _diagram_as_data(graph: "DiGraph", out: Path | None, cards: "Cards | None") -> dict[str, Any]:
    return {
        "classes": [list(map(str, members)) for _, members in graph.nodes(data="members")],
        "edges": [[str(low), str(high)] for low, high in graph.edges],
        "figure": out and str(out),
        **(_accounting(cards) if cards else {}),
    }


def _print_diagram(graph: "DiGraph", out: Path | None, cards: "Cards | None") -> None:
    print(f"Classes of equal costs: {len(graph):,}. Edges: {len(graph.edges):,}.")
    if out is not None:
        print(f"Wrote {out}")
    elif graph:
        rows = (
            (" = ".join(map(str, members)), ", ".join(map(str, graph[cost])))
            for cost, members in graph.nodes(data="members")
        )
        print_table(("Cost", "Next dearer"), rows)
    if cards:
        _print_outside(cards)


def _second_opinion(name: str, a: "Cost", b: "Cost") -> dict[str, str]:
    from manasci.costs.methods import BY_NAME

    method = BY_NAME.get(name.lower().replace("_", "-"))
    if method is None:
        raise InputError(f"There is no method {name!r}. Choose from {', '.join(BY_NAME)}.")
    return {"name": method.name, "relation": method.compare(a, b), "holds": method.holds}


def _read_cards(file: Path, dialect: Dialect, column: str | None, encoding: str | None) -> "Cards":
    from manasci.cli._cost_cards import read_cards

    cards = read_cards(file, dialect.value, column, encoding)
    if cards.note:
        progress(cards.note)
    return cards


def _draw(costs: list["Cost"], highlight: list["Cost"], out: Path) -> bytes:
    from manasci.costs import hasse_figure

    drawn = hasse_figure(costs, highlight=highlight)
    area = drawn.get_figwidth() * drawn.get_figheight()
    image = io.BytesIO()
    drawn.savefig(image, format=out.suffix[1:].lower(), dpi=min(_DPI, (_MOST_PIXELS / area) ** 0.5))
    return image.getvalue()


def _accounting(cards: "Cards") -> dict[str, Any]:
    return {
        "cards_read": cards.count,
        "outside_count": len({entry["card"] for entry in cards.outside}),
        "outside": cards.outside,
        "left_out": [{"row": row, "reason": reason} for row, reason in cards.left_out.items()],
    }


def _print_outside(cards: "Cards") -> None:
    if cards.left_out:
        print(f"\nRows left out, as they are not cards: {len(cards.left_out):,}")
        for row, reason in list(cards.left_out.items())[:_MOST_NAMED]:
            print(f"  Row {row} is {reason}")
        if len(cards.left_out) > _MOST_NAMED:
            print(f"  and {len(cards.left_out) - _MOST_NAMED:,} more; --json lists them all")
    if not cards.outside:
        return
    print(f"\nCards outside the order: {_accounting(cards)['outside_count']:,}")
    for reason in ("unreadable cost", "no cost"):
        entries = [entry for entry in cards.outside if entry["reason"] == reason]
        for entry in entries[:_MOST_NAMED]:
            # The first sentence names the symbol; the advice after it would only repeat.
            print(f"  {_title(entry)}: {entry['detail'].split('. ')[0].rstrip('.')}")
        if len(entries) > _MOST_NAMED:
            print(f"  and {len(entries) - _MOST_NAMED:,} more ({reason}); --json names them all")


def _title(entry: dict[str, str]) -> str:
    """A face's name, with its card's. Control codes in a file must not reach the terminal."""
    name, card = entry["name"], entry["card"]
    title = name if name == card else f"{name} ({card})"
    return "".join(letter if letter.isprintable() else " " for letter in title)
