"""The numbers that everything here computes with."""

import math
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[np.float64]
Mask: TypeAlias = NDArray[np.bool_]
Indices: TypeAlias = NDArray[np.intp]

EPSILON = math.ulp(1.0)
"""The gap between 1 and the next float."""
