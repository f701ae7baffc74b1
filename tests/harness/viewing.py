"""Reading what a Viewer was shown."""

from solverlab.tools import catalog

REGIONS = ("inputs", "answer", "side", "panel")
EXAMPLES = [(name, each) for name in catalog.NAMES for each in catalog.tool(name).examples]


def example_id(value):
    return getattr(value, "label", value)


def blocks(viewer, *regions):
    """Every block, nested ones too."""
    waiting = [block for region in regions or REGIONS for block in viewer.view[region]]
    while waiting:
        block = waiting.pop(0)
        waiting[:0] = block.get("blocks", [])
        yield block


def controls(viewer):
    return {block["name"]: block for block in blocks(viewer) if "default" in block}


def spans(viewer, *regions):
    return [span for block in blocks(viewer, *regions) for span in block.get("spans", [])]


def words(viewer, *regions):
    return "".join(span for span in spans(viewer, *regions) if isinstance(span, str))


def verdicts(viewer):
    return [block for block in blocks(viewer) if block["kind"] == "verdict"]


def buttons(viewer):
    """The link keys that each button sets, by its label."""
    found = [span for span in spans(viewer) if isinstance(span, dict) and "button" in span]
    return {span["button"]: span["changes"] for span in found}


def downloads(viewer):
    return [span["file"] for span in spans(viewer) if isinstance(span, dict) and "file" in span]
