"""Everything that is true of one puzzle."""

from dataclasses import dataclass
from numbers import Integral

import numpy as np

from manasci._errors import InputError
from manasci._numbers import Array
from manasci.duel import Rules, Spellbook
from manasci.records import Scenario

WEAKEST = 3
_MOST_EVEN = 10_000


@dataclass(frozen=True)
class ManaProcess:
    """How mana varies from day to day. Larger numbers make the shares more even.

    Args:
        pairs: The whole parameters of the Dirichlet that shares the total among the opposed pairs.
        splits: For each pair, the two whole parameters of the Beta that splits its share.
    """

    pairs: tuple[int, ...]
    splits: tuple[tuple[int, int], ...]

    def _days(self, count: int, total: int, random: np.random.RandomState) -> Array:
        """Draw `count` days of whole strengths. A day with a very weak element is drawn again."""
        shapes = [*self.pairs, *(shape for split in self.splits for shape in split)]
        whole = all(isinstance(shape, Integral) and 1 <= shape <= _MOST_EVEN for shape in shapes)
        if not whole or [*map(len, self.splits)] != [2] * len(self.pairs):
            raise InputError(
                f"A mana process takes whole numbers from 1 to {_MOST_EVEN:,}: one in `pairs`, "
                "and two in `splits`, for each opposed pair."
            )
        days = np.zeros((count, 2 * len(self.pairs)), dtype=np.int64)
        for _ in range(1000):
            redraw = days.min(axis=1) < WEAKEST
            if not redraw.any():
                return days
            sums = _share_out(np.full(redraw.sum(), total), self.pairs, random)
            days[redraw] = np.hstack(
                [_share_out(sums[:, i], split, random) for i, split in enumerate(self.splits)]
            )
        raise InputError(f"A total of {total} is too small for this mana process.")


@dataclass(frozen=True, kw_only=True)
class World:
    """One puzzle's truth. Make your own with `dataclasses.replace` on `PUBLISHED` or a variant.

    Args:
        book: The spells and elements.
        rules: The rules of a duel.
        total: What each day's strengths add up to.
        hidden: The element that the log leaves out.
        recorded: The other elements, in the order of the log's columns.
        process: How mana varies from day to day.
        hidden_spell_weight: How readily mages bring a spell that uses the hidden element, where
            any other spell has a weight of 1.
        strengths: Today's strength of each recorded element.
        rival: The spells that today's rival brings.
    """

    book: Spellbook
    rules: Rules
    total: int
    hidden: str
    recorded: tuple[str, ...]
    process: ManaProcess
    hidden_spell_weight: float
    strengths: tuple[int, ...]
    rival: tuple[str, ...]

    def __post_init__(self) -> None:
        for name, kind in [("book", Spellbook), ("rules", Rules), ("process", ManaProcess)]:
            if not isinstance(getattr(self, name), kind):
                raise InputError(f"A world's {name} must be a {kind.__name__} object.")

    @property
    def scenario(self) -> Scenario:
        """What a player is told about today."""
        return Scenario(dict(zip(self.recorded, self.strengths, strict=True)), self.rival)

    @property
    def today(self) -> dict[str, float]:
        """Today's strength of every element, the hidden one included."""
        return {**self.scenario.mana, self.hidden: self.total - sum(self.strengths)}


def check_world(world: object) -> None:
    if not isinstance(world, World):
        raise InputError(
            f"The world must be a World, not {world!r:.60}. Get one from variant or read_truth."
        )


def _share_out(totals: Array, shape: tuple[int, ...], random: np.random.RandomState) -> Array:
    """Whole Dirichlet shares of each total.

    With whole parameters they are gaps between sorted uniforms. That needs no logarithm, whose
    last bit differs between platforms, so a seed gives the same log everywhere.
    """
    uniforms = np.sort(random.random_sample((len(totals), sum(shape) - 1)), axis=1)
    cuts = np.rint(uniforms[:, np.cumsum(shape)[:-1] - 1] * totals[:, None]).astype(np.int64)
    return np.diff(cuts, axis=1, prepend=0, append=totals[:, None])
