import json

from hypothesis import given
from hypothesis import strategies as st

from solverlab_site import archive, packs
from solverlab_site.library import Library
from solverlab_site.traces import Traces

STANDARD = frozenset({"os.pyc", "csv.pyc", "encodings/koi8_r.pyc"})
PATHS = sorted({*STANDARD, "numpy/a.pyc", "numpy/b.so", "matplotlib/Serif.ttf", "six.pyc"})
OWN = {"solverlab/a.py": b"", "solverlab/a.pyc": b"", "solverlab/methods/b.py": b""}
LIBRARY = Library("key", {path: path.encode() for path in PATHS}, STANDARD)
opened = st.sets(st.sampled_from([*PATHS, *OWN, "removed/since/the/trace.pyc"]))


@given(opened, opened, opened, opened)
def test_whatever_was_traced_every_file_stays_reachable(solve, fit, examples, feature):
    traces = Traces({"solve": solve, "fit": fit}, {"fit": examples}, {"feature": feature})
    divided = packs.divide(LIBRARY, OWN, traces)
    index = json.loads(divided["python"].pop(archive.INDEX))
    at_start = {path for stage in packs.STAGES for path in divided[stage]}
    on_demand = [path for pack, paths in index.items() for path in paths if path in divided[pack]]
    assert sorted([*at_start, *on_demand]) == sorted([*PATHS, *OWN])
    assert at_start.union(divided[packs.pack_of("fit")]) == fit & {*PATHS, *OWN}
