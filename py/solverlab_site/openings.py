"""The requests that the build traces, to learn which files a first figure needs."""

import json

from solverlab.tools import catalog
from solverlab.tools.run_tabs import TABS


def opening_requests() -> list[str]:
    """What each tool's page asks for first."""
    return [_request(name, {}) for name in catalog.NAMES]


def example_requests() -> list[str]:
    """Every example, and every tab."""
    examples = [
        _request(name, dict(example.params))
        for name in catalog.NAMES
        for example in catalog.tool(name).examples
    ]
    return examples + [_request(name, {"tab": tab}) for name in catalog.NAMES for tab in TABS]


def _request(tool: str, params: dict[str, str]) -> str:
    return json.dumps({"id": tool, "tool": tool, "params": params})
