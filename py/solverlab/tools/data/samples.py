"""Generated data: the link holds a recipe, and the same recipe always gives the same table."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from solverlab.errors import InputError
from solverlab.notation import read_number
from solverlab.settings import Choice, Number, Text
from solverlab.tables import Table
from solverlab.tables.samples import MOST_POINTS, noisy_sample
from solverlab.tools.blocks import button
from solverlab.tools.memory import Memory
from solverlab.tools.region import Region, blame

SAMPLE_SEED = Number("sample-seed", "Seed", 0, limits=(0, 2**32 - 1), whole=True)
NOISE_KIND = Choice(
    "noise-kind",
    "Kind of noise",
    "normal",
    {"normal": "Normal", "uniform": "Uniform, both sides", "below": "Uniform, only below"},
)


class Sampler(NamedTuple):
    """A tool's generated data.

    `make(region, memory, resets)` asks for its settings, each with those `resets`, and returns the
    table. `keys` are the link keys of those settings, so that a change to one can be undone.
    """

    make: Callable[[Region, Memory, Sequence[str]], Table]
    keys: Sequence[str]


def ask_seed(region: Region, resets: Sequence[str]) -> int:
    """The sample's seed, with a button for the next one."""
    row = region.group(row=True)
    seed = int(row.ask(SAMPLE_SEED, resets=resets))
    if region.link.offers(SAMPLE_SEED.key, SAMPLE_SEED.label):
        following = {SAMPLE_SEED.key: str((seed + 1) % 2**32)}
        row.say(button("New sample", dict.fromkeys(resets) | following))
    return seed


def formula_sampler(
    formula: str = "2x + 3", between: str = "0, 10", points: int = 30, noise: float = 1
) -> Sampler:
    """Noisy samples of a formula. The arguments are defaults, on which links rely."""
    curve = Text("sample", "Formula", formula)
    span = Text("sample-range", "From, to", between)
    count = Number("points", "Points", points, slider=(2, 200), limits=(2, MOST_POINTS), whole=True)
    size = Number("noise", "Noise", noise, slider=(0, 5 * noise), limits=(0, 1e300))

    def make(region: Region, memory: Memory, resets: Sequence[str]) -> Table:
        row = region.group(row=True)
        text = row.ask(curve, resets=resets)
        recipe = (
            row.parse(span, _read_range, resets=resets),
            int(region.ask(count, resets=resets)),
            region.ask(size, resets=resets),
            region.ask(NOISE_KIND, resets=resets),
            ask_seed(region, resets),
        )
        return blame(curve.key, lambda typed: memory.recall(_sample, typed, *recipe), text)

    return Sampler(make, [s.key for s in (curve, span, count, size, NOISE_KIND, SAMPLE_SEED)])


def _sample(
    formula: str, between: tuple[float, float], points: int, noise: float, kind: str, seed: int
) -> Table:
    return noisy_sample(formula, between=between, points=points, noise=noise, kind=kind, seed=seed)


def _read_range(text: str) -> tuple[float, float]:
    for divider in (";", " to ", ", ", ",", None):
        if len(ends := text.split(divider)) == 2:
            low, high = map(read_number, ends)
            if low < high:
                return low, high
            break
    raise InputError("Type the lower end and then the upper, as in 0, 10.")
