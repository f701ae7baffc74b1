"""What each page downloads before its first live figure."""

import pytest

from solverlab.tools import catalog
from solverlab_site import packs

PACKS_BEFORE_FIRST_FRAME = """() => {
  const [frame] = performance.getEntriesByName("frame");
  const requests = performance.getEntriesByType("resource");
  const early = requests.filter((r) => r.startTime < frame.startTime);
  return Object.entries(solverlab.manifest.files)
    .filter(([, file]) => early.some((r) => r.name.endsWith(file.path)))
    .map(([name, file]) => [name, file.size]);
}"""


@pytest.mark.parametrize("tool", catalog.NAMES)
def test_a_first_figure_needs_only_its_start_up_packs(page, site, tool):
    page.goto(f"{site}{tool}/")
    page.wait_for_selector("html[data-state=ready]")
    sizes = dict(page.evaluate(PACKS_BEFORE_FIRST_FRAME))
    assert set(sizes) == {"worker", "interpreter", *packs.STAGES, packs.pack_of(tool)}
    assert sum(sizes.values()) < 8e6
