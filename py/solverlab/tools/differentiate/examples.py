"""The Examples menu of Differentiate."""

from solverlab.tools.page import Example

_MENU = {
    "The rules": {
        "Product and chain together": {},
        "Power rule: x²": {"f": "x^2"},
        "Chain rule: 1/eˣ": {"f": "1/e^x"},
        "Quotient rule": {"f": "x/(1 + x^2)", "at": "2"},
        "A chain of three": {"f": "ln(1 + sin^2 x)", "at": "2"},
        "Base and exponent both vary: xˣ": {"f": "x^x", "at": "0.7"},
        "A second derivative": {"f": "e^(-x^2)", "order": "2"},
        "A straight line": {"f": "2x + 3"},
    },
    "What a derivative is": {
        "A secant closes on the tangent": {"f": "e^x", "figure": "secant"},
        "Too small a gap: rounding takes over": {"f": "sin x", "figure": "secant", "h": "1e-14"},
        "A corner: |x|": {"f": "|x|", "at": "0"},
        "No corner: x|x|": {"f": "x|x|", "at": "0"},
        "A vertical tangent": {"f": "x^(1/3)", "at": "0"},
    },
    "Several variables": {
        "A plane: x + 2y": {"f": "x + 2y"},
        "A trough: x² + 2xy + y²": {"f": "x^2 + 2xy + y^2"},
        "A hill and a hollow": {"f": "x e^(-(x^2 + y^2)/4)", "at": "0.4,1"},
        "A mixed derivative": {"f": "x^2 sin y", "then": "y", "figure": "tangent"},
    },
    "Backpropagation": {
        "One neuron's error": {
            "f": "L(w, b) = (sigmoid(2w + b) - 1)^2",
            "at": "0.5,-1",
            "figure": "graph",
        },
        "Two paths from x": {"f": "(1-x)^2 + 100(y-x^2)^2", "at": "-1,2", "figure": "graph"},
        "A vanishing gradient": {"f": "sigmoid(sigmoid(sigmoid(sigmoid(x))))", "figure": "graph"},
    },
    "Your turn": {
        "Differentiate x² ln x": {"f": "x^2 ln x", "practice": "1"},
        "Differentiate √(1 + x²)": {"f": "sqrt(1 + x^2)", "practice": "1"},
    },
}

EXAMPLES = tuple(
    Example(label, params, group) for group, menu in _MENU.items() for label, params in menu.items()
)
