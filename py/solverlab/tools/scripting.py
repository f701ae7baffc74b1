"""Parts of the scripts that repeat a race with numpy alone."""

from collections.abc import Iterable

from solverlab.floats import Array
from solverlab.notation import plain
from solverlab.tools.own.method import OwnMethod
from solverlab.tools.race import Entrant
from solverlab.tools.run_tabs import source_of

_NUMBERS_A_LINE = 8


def method_sources(entrants: Iterable[Entrant]) -> str:
    """The methods' own source, with each helper once."""
    sources = (source_of(each.method).rstrip().split("\n\n\n") for each in entrants)
    return "\n\n\n".join(dict.fromkeys(function for each in sources for function in each))


def method_call(entrant: Entrant, **arguments: str) -> str:
    """The method's steps, as many as it took in the page.

    Each parameter is filled from `arguments`, a setting, or else the script's name like it.
    """
    method, settings = entrant.method, entrant.settings
    if isinstance(method, OwnMethod):
        return f"islice({method.call(settings, arguments)}, {len(entrant.run.points)})"
    known = {key.replace("-", "_"): repr(value) for key, value in settings.items()}
    known |= {"rng": f"np.random.default_rng({settings.get('seed')})", **arguments}
    listed = (f"{name}={known.get(name, name)}" for name in method.parameters)
    return f"islice({method.generator.__name__}({', '.join(listed)}), {len(entrant.run.points)})"


def array_source(values: Array) -> str:
    """An array with every digit of these values."""
    texts = list(map(plain, values.tolist()))
    lines = (texts[i : i + _NUMBERS_A_LINE] for i in range(0, len(texts), _NUMBERS_A_LINE))
    return "np.array([\n" + "".join(f"    {', '.join(line)},\n" for line in lines) + "], float)"
