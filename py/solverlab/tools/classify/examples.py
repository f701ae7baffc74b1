"""The Examples menu of Classify."""

from solverlab.tools.page import Example

_XOR_TABLE = "x,y,class\n0,0,false\n0,1,true\n1,0,true\n1,1,false"
_AND_TABLE = "x,y,class\n0,0,false\n0,1,false\n1,0,false\n1,1,true"
# Made-up students. The two columns differ in size, which is what scaling is for.
_EXAM = "Study (hours),Attendance (%),Result\n" + "\n".join(
    f"{hours},{attendance},{result}"
    for result, students in {
        "fail": [
            (1, 45),
            (2, 62),
            (2.5, 80),
            (3, 50),
            (4, 68),
            (4.5, 40),
            (5, 57),
            (6, 76),
            (7, 48),
        ],
        "pass": [
            (3, 92),
            (4.5, 85),
            (5, 70),
            (6, 95),
            (7, 66),
            (7.5, 82),
            (8.5, 55),
            (9, 90),
            (10, 72),
        ],
    }.items()
    for hours, attendance in students
)

_LINES, _CURVES, _TRAINING, _OWN = "Straight lines", "Curves", "Training", "Your own data"

EXAMPLES = (
    Example("Two blobs", {}, _LINES),
    Example("Overlapping blobs", {"noise": "0.8", "rate": "3"}, _LINES),
    Example("The AND table", {"data": _AND_TABLE}, _LINES),
    Example("The XOR table, which no line separates", {"data": _XOR_TABLE, "proof": "1"}, _LINES),
    Example("Rings, with a line", {"sample": "rings"}, _LINES),
    Example("Rings, with x² and y²", {"sample": "rings", "x2": "1", "y2": "1"}, _CURVES),
    Example("XOR, with xy", {"sample": "xor", "xy": "1"}, _CURVES),
    Example(
        "Moons, too bent for these inputs",
        {"sample": "moons", "x2": "1", "y2": "1", "xy": "1", "method": "newton"},
        _CURVES,
    ),
    Example(
        "Descent, Adam and Newton race",
        {"noise": "0.8", "method": "gradient-descent,adam,newton", "steps": "60", "player": "3"},
        _TRAINING,
    ),
    Example("A rate that is too large", {"noise": "0.8", "rate": "60"}, _TRAINING),
    Example("Unscaled inputs", {"data": _EXAM, "scale": "0"}, _TRAINING),
    Example("A penalty on the weights", {"penalty": "0.05"}, _TRAINING),
    Example("A table: who passes the exam?", {"data": _EXAM, "rate": "3"}, _OWN),
    Example("Place the points yourself", {"blank": "1"}, _OWN),
)
