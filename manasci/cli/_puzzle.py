"""`generate` and `score`: the commands that know the truth."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from manasci._errors import InputError
from manasci._files import refuse_inputs
from manasci.cli._output import JsonFlag, comma_list, print_json, print_table, progress

if TYPE_CHECKING:
    import pandas as pd

    from manasci.puzzle import Recipe, Score, World

app = typer.Typer()

_FEWEST_TO_SHOW_A_TWIST = 1000


@app.command()
def generate(
    out: Annotated[
        Path | None, typer.Option(help="Folder to write to. [default: the workspace's data]")
    ] = None,
    duels: Annotated[int | None, typer.Option(help="How many duels. [default: 50000]")] = None,
    seed: Annotated[int | None, typer.Option(help="The same seed gives the same bytes.")] = None,
    variant: Annotated[int | None, typer.Option(help="Make puzzle number K instead.")] = None,
    twist: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="Change one rule to one that the lab does not list: base, critical, handicap "
            "or larger.",
        ),
    ] = None,
    truth: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE",
            help="Make the puzzle in a truth.json, which you may have edited. Its seed and number "
            "of duels are the defaults.",
        ),
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace existing files.")] = False,
    check: Annotated[
        bool,
        typer.Option(
            "--check", help="Report whether it is solvable. Writes files only with --out."
        ),
    ] = False,
    as_json: JsonFlag = False,
) -> None:
    """Make a log of duels, today's scenario and the truth behind them."""
    from manasci import puzzle

    spoilers = True
    if out is None and not check:
        out, spoilers = _usual_folder()
    recipe = puzzle.Recipe(variant, twist)
    if truth:
        recipe = _recipe_in(truth, recipe, out, spoilers)
    seed = recipe.seed if seed is None else seed
    duels = recipe.duels if duels is None else duels
    if twist and variant is None and not spoilers and duels < _FEWEST_TO_SHOW_A_TWIST:
        raise InputError(
            "A student's workspace keeps no truth file, so the lessons and `score` could take so "
            "short a twisted log for the published puzzle. Give it a folder with --out, or ask "
            f"for {_FEWEST_TO_SHOW_A_TWIST:,} duels or more."
        )
    log = puzzle.generate(
        out,
        duels=duels,
        seed=seed,
        variant=recipe.variant,
        twist=recipe.twist,
        force=force,
        spoilers=spoilers,
    )
    world = puzzle.world_of(recipe.variant, recipe.twist)
    number = recipe.variant if isinstance(recipe.variant, int) else None
    result: dict[str, Any] = {
        "duels": duels,
        "seed": seed,
        "variant": number,
        "twist": recipe.twist,
    }
    if truth:
        result["truth"] = str(truth)
    result["out"] = None if out is None else str(out)
    if out is not None and not as_json:
        print(f"Wrote {len(log):,} duels to {out / 'duels.csv'}, with scenario.json beside it.")
    _warn_of_weaknesses(log, world, is_twisted=bool(twist), is_edited=bool(truth))
    if check:
        result |= _check(log, world, quiet=as_json)
    if as_json:
        print_json(result)


@app.command()
def score(
    spells: Annotated[
        list[str] | None,
        typer.Argument(help="One to three spells; a unique part of a name will do."),
    ] = None,
    rival: Annotated[str | None, typer.Option(help="Another rival's spells: A,B,C.")] = None,
    mana: Annotated[
        str | None,
        typer.Option(help="Other strengths: fire=24,... The hidden element takes what is left."),
    ] = None,
    truth: Annotated[
        Path | None, typer.Option(help="A truth.json. [default: that of the data here]")
    ] = None,
    top: Annotated[int | None, typer.Option(min=1, help="Show the N best loadouts.")] = None,
    leaderboard: Annotated[
        bool, typer.Option("--leaderboard", help="Show how the original players did.")
    ] = False,
    as_json: JsonFlag = False,
) -> None:
    """Give the exact win rate and rank of some spells."""
    from manasci import puzzle

    if not (spells or top or leaderboard):
        raise InputError("Name one to three spells, or pass --top N or --leaderboard.")
    world, truth = _world_to_score(truth)
    foe = (
        world.rival
        if rival is None
        else [s.name for s in world.book.loadout(_spell_list(rival, world))]
    )
    strengths = puzzle.complete_mana(world, {} if mana is None else _strengths(mana))
    if leaderboard and (world, set(foe), strengths) != (
        puzzle.PUBLISHED,
        set(world.rival),
        world.today,
    ):
        raise InputError(
            "The leaderboard is for the published duel. Drop --truth, --rival and --mana, and "
            "run this away from another puzzle's data."
        )

    result: dict[str, Any] = {"rival": foe}
    if truth:
        result["truth"] = str(truth)
    if mana is not None:
        result["mana"] = strengths
    marked = None
    if spells:
        names = [name for text in spells for name in _spell_list(text, world)]
        marked = puzzle.score(names, world, rival=foe, mana=strengths)
        result |= vars(marked) | {"gap": marked.gap}
    if top:
        result["top"] = puzzle.ranking(world, rival=foe, mana=strengths)[:top].to_dict("records")
    if leaderboard:
        result["leaderboard"] = puzzle.leaderboard().to_dict("records")
    if as_json:
        print_json(result)
    else:
        _print_scores(result, marked)


def _usual_folder() -> tuple[Path, bool]:
    """Where `generate` writes if it has no --out, and whether it may write the truth there."""
    from manasci.classroom import NoWorkspace, find_workspace

    try:
        workspace = find_workspace()
    except NoWorkspace:
        return Path("data"), True
    return workspace.data, not workspace.student


def _recipe_in(truth: Path, asked: "Recipe", out: Path | None, spoilers: bool) -> "Recipe":
    """Read the puzzle in a truth file, and refuse the options that cannot go with one."""
    from manasci import puzzle

    if asked.variant is not None or asked.twist is not None:
        raise InputError("A truth file holds the whole puzzle. Drop --variant and --twist.")
    if not spoilers:
        raise InputError(
            "A student's workspace keeps no truth file, so the lessons and `score` could take "
            "this puzzle for the published one. Give it a folder with --out."
        )
    refuse_inputs([out / name for name in puzzle.FILES] if out else [], [truth])
    return puzzle.read_recipe(truth)


def _warn_of_weaknesses(
    log: "pd.DataFrame", world: "World", *, is_twisted: bool, is_edited: bool
) -> None:
    """Say if a twist may not show in the log, or if an edited puzzle looks like the published."""
    from manasci import puzzle

    if is_twisted and not puzzle.expected_misfit(world, len(log)).is_detectable:
        progress(f"At {len(log):,} duels, this twist may not show in the residuals of this world.")
    is_other = is_edited and world != puzzle.PUBLISHED
    if is_other and not puzzle.mismatch(log, world.scenario, puzzle.PUBLISHED):
        progress(
            "This data looks like the published puzzle's. Away from its truth file, `score` and "
            "the lessons would take it for that puzzle. To prevent this, rename a spell."
        )


def _world_to_score(truth: Path | None) -> tuple["World", Path | None]:
    """The world in a truth file, or else that of the data here, with its truth file if any."""
    from manasci import puzzle
    from manasci.classroom import world_here

    if truth:
        return puzzle.read_truth(truth), truth
    world, truth = world_here()
    if truth:
        progress(f"The data here is not from the published puzzle, so this uses {truth}.")
    return world, truth


def _check(log: "pd.DataFrame", world: "World", *, quiet: bool) -> dict[str, Any]:
    from manasci.study import check_puzzle

    found = check_puzzle(log, world, progress=progress)
    picks = found.picks.astype(object).where(found.picks.notna(), None).to_dict("records")
    if not quiet:
        print(f"{'Solvable' if found.solvable else 'Not solved'} at {len(log):,} duels.")
        for line in [*found.obstacles, *(f"Unsettled: {doubt}." for doubt in found.unsettled)]:
            print(f"  {line}")
        print(f"The optimum wins {found.optimum:.1%}.\n")
        rows = found.picks.itertuples(index=False)
        print_table(
            ["Method", "Pick", "Predicted", "True"],
            (
                [method, ", ".join(spells), f"{told:.1%}" if told >= 0 else "", f"{true:.1%}"]
                for method, spells, told, true in rows
            ),
        )
    return vars(found) | {"solvable": found.solvable, "picks": picks}


def _spell_list(text: str, world: "World") -> list[str]:
    """Split at commas, except those inside a spell's name."""
    from manasci.records import name_key

    known = {tuple(comma_list(name_key(name))): name for name in world.book.names}
    parts, names = comma_list(text), []
    while parts:
        keys = tuple(map(name_key, parts))
        size = max((len(key) for key in known if key and key == keys[: len(key)]), default=1)
        names.append(known.get(keys[:size], parts[0]))
        del parts[:size]
    return names


def _strengths(text: str) -> dict[str, float]:
    strengths = {}
    for part in comma_list(text) or [text]:
        name, _, value = (piece.strip() for piece in part.partition("="))
        if name in strengths:
            raise InputError(f"--mana gives {name} twice.")
        try:
            strengths[name] = float(value)
        except ValueError:
            raise InputError(f"--mana takes name=number, like fire=24, not {part!r}.") from None
    return strengths


def _print_scores(result: dict[str, Any], marked: "Score | None") -> None:
    print(f"Against {', '.join(result['rival'])}")
    if "mana" in result:
        print("With " + ", ".join(f"{name} {value:g}" for name, value in result["mana"].items()))
    if marked is not None:
        _print_score(marked)
    _print_rankings(result)


def _print_score(marked: "Score") -> None:
    print(f"\n{', '.join(marked.spells)}")
    if marked.nobody_wins:
        print("Nobody wins: neither mage can hurt the other.")
    print(f"Win rate: {marked.win_probability:.2%}")
    print(f"Rank: {marked.rank} of {marked.out_of} three-spell loadouts")
    print(f"Gap to the optimum: {100 * marked.gap:.2f} points")


def _print_rankings(result: dict[str, Any]) -> None:
    if "top" in result:
        print()
        print_table(
            ["Rank", "Spells", "Win rate"],
            (
                [row["rank"], ", ".join(row["spells"]), f"{row['win_probability']:.2%}"]
                for row in result["top"]
            ),
        )
    if "leaderboard" in result:
        print()
        print_table(
            ["Entry", "Spells", "Published", "Exact"],
            (
                [r["entry"], ", ".join(r["spells"]), f"{r['published']:.1%}", f"{r['exact']:.2%}"]
                for r in result["leaderboard"]
            ),
        )
