"""Whether two inputs are the same, so that work done for one serves the other."""

from collections.abc import Mapping

import numpy as np


def same(a: object, b: object) -> bool:
    """Equality that also sees through arrays, and the tuples and mappings that hold them."""
    if a is b:
        return True
    if type(a) is not type(b):
        return False
    if isinstance(a, np.ndarray) and isinstance(b, np.ndarray):
        return a.shape == b.shape and a.tobytes() == b.tobytes()
    if isinstance(a, tuple | list) and isinstance(b, tuple | list):
        return len(a) == len(b) and all(map(same, a, b))
    if isinstance(a, Mapping) and isinstance(b, Mapping):
        return list(a) == list(b) and all(same(a[key], b[key]) for key in a)
    return a == b
