"""The terms of each minimizer's step, as arrows that lead from one point to the next."""

from solverlab.methods.base import Arrow, Moment


def downhill(moment: Moment) -> list[Arrow]:
    step = moment.step
    rate = step.parts["rate"] if "rate" in step.parts else moment.settings["rate"]
    return [Arrow("−rate × gradient", step.point, -rate * step.parts["gradient"])]


def coasting(moment: Moment) -> list[Arrow]:
    x, parts, settings = moment.step.point, moment.step.parts, moment.settings
    coast = settings["beta"] * parts["velocity"]
    push = -settings["rate"] * parts["gradient"]
    return [Arrow("β × velocity", x, coast), Arrow("−rate × gradient", x + coast, push)]


def reshaped(moment: Moment) -> list[Arrow]:
    """The step, beside the way straight downhill at half its length."""
    if moment.after is None:
        return []
    x, g = moment.step.point, moment.step.parts["gradient"]
    move = moment.after.point - x
    if len(x) == 1 or not g @ g > 0:
        return [Arrow("step", x, move)]
    return [Arrow("step", x, move), Arrow("downhill", x, -g * (move @ move / (g @ g)) ** 0.5 / 2)]


def trial(moment: Moment) -> list[Arrow]:
    x, parts = moment.step.point, moment.step.parts
    return [Arrow("try", x, parts["trial"] - x)] if "trial" in parts else []


def tumble(moment: Moment) -> list[Arrow]:
    parts = moment.step.parts
    if "move" not in parts:
        return []
    best, worst = parts["simplex"][[0, -1]]
    end = (best + worst) / 2 if parts["move"] == "shrink" else parts["trial"]
    return [Arrow(parts["move"], worst, end - worst)]


def mutation(moment: Moment) -> list[Arrow]:
    """How the first member's challenger is made."""
    parts = moment.step.parts
    if "parents" not in parts:
        return []
    a, b, c = parts["population"][parts["parents"][:, 0]]
    scaled = moment.settings["weight"] * (b - c)
    return [Arrow("a + F·(b − c)", a, scaled), Arrow("b − c", c, b - c)]
