"""The Examples menu of Minimize."""

from solverlab.tools.page import Example

EXAMPLES = (
    Example("Rosenbrock's valley", {}),
    Example("θ², the simplest bowl", {"f": "theta^2", "start": "1", "rate": "0.4"}),
    Example("Two valleys", {"f": "x^4 - 3x^2 + x", "start": "2", "rate": "0.05"}),
)
