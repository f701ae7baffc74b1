"""The ground around the end of a descent, and what kind of place that makes it."""

import math
from collections.abc import Iterator

import numpy as np

from solverlab.answers.minimize.path import Path, Rest
from solverlab.answers.minimize.probe import Ground, Sight, look, scattered
from solverlab.answers.minimize.terrain import UNDERFLOW
from solverlab.floats import EPSILON, Array
from solverlab.work import Work


class Survey:
    """Walks both ways from a point, along each variable and principal axis and some others."""

    def __init__(self, path: Path, rest: Rest) -> None:
        self.path, self.rest = path, rest
        self.x, self.value, self.units = path.x, path.value, path.units
        noise = 4 * path.terrain.noise(self.x)
        self.noise = (noise if math.isfinite(noise) else 0.0) + rest.slack
        self.doubt = 10 if path.terrain.rough else 1  # Its noise may be only an estimate.
        # How far along a curved valley the minimum could be, unseen by straight walks.
        self.blur = np.zeros_like(self.x)
        self.value_blur = 0.0
        self.pairs: list[tuple[Sight, Sight]] = []

    def explore(self, closeness: float) -> Work[None]:
        """Take the walks, with a first stride of this fraction of each variable's unit."""
        path, size = self.path, len(self.x)
        least = closeness * self.units + 4 * EPSILON * np.abs(self.x) + 4 * self.rest.error
        directions = np.eye(size)
        if size > 1 and not self.rest.firm:
            directions = np.vstack([self.rest.axes, directions, scattered(size) * self.units])
        for stride in directions / np.abs(directions / least).max(axis=1)[:, None]:
            ahead, behind = (
                look(path.terrain, path.box, self.x, self.value, self.noise, way)
                for way in (stride, -stride)
            )
            self.pairs.append((ahead, behind))
            yield None

    def sights(self, *grounds: Ground) -> Iterator[Sight]:
        """The walks that met ground of these kinds, or all of them."""
        every = (sight for pair in self.pairs for sight in pair)
        return (sight for sight in every if not grounds or sight.ground in grounds)

    def reach(self, sight: Sight) -> float:
        """The length of a walk, in units."""
        return float(np.abs(sight.offset / self.units).max())

    def is_flat(self, sight: Sight) -> bool:
        """Whether the walk crossed level ground, as opposed to a rise that rounding hid."""
        if sight.ground is Ground.LEVEL:
            return True
        if self.rest.firm or sight.strides == 1 or self.reach(sight) < 1e-4:
            return False
        there = self.path.terrain.noise(self.x + sight.offset) if self.reach(sight) < 0.01 else 0
        return not 0 < abs(sight.change) < max(1e6 * self.noise, 1e6 * there, UNDERFLOW)

    def flats(self) -> list[Sight]:
        """The walks that crossed level ground."""
        return list(filter(self.is_flat, self.sights()))

    def is_plateau(self) -> bool:
        """Whether the ground is level along every line, on one side at least."""
        return all(
            any(map(self.is_flat, pair)) or all(sight.ground is Ground.BOUND for sight in pair)
            for pair in self.pairs
        ) and bool(self.flats())

    def is_enclosed(self) -> bool:
        """Whether every walk ends in a climb, so that level ground is the floor of a basin."""
        return all(sight.ground is Ground.HIGHER for sight in self.sights())

    def way_down(self) -> Sight | None:
        """The nearest lower ground, if any was met."""
        return min(self.sights(Ground.LOWER), key=self.reach, default=None)

    def is_edge(self) -> bool:
        """Whether the function is undefined right beside the point."""
        return any(self.reach(sight) < 1e-5 for sight in self.sights(Ground.UNDEFINED))

    def false_edge(self) -> Array | None:
        """The way on, if the function is lost there only to rounding, as ln(eˣ) is past −745."""
        terrain = self.path.terrain
        for sight in self.sights(Ground.UNDEFINED):
            beyond = self.path.box.clip(self.x + sight.offset * max(1e-4 / self.reach(sight), 1))
            if self.reach(sight) < 0.1 and terrain.is_lost_at(beyond):
                # A walk along a true edge is lost too, but has values right beside it.
                nudges = np.diag(1e-5 * self.units)
                if all(math.isnan(terrain.value(beyond + n)) for n in (*nudges, *-nudges)):
                    return sight.offset
        return None

    def is_pole(self) -> bool:
        """Whether the fall into the point fails to die away on closing in, as at ln(x) or 1/x."""
        terrain, box = self.path.terrain, self.path.box
        if not terrain.poles:
            return False
        if -self.value > 1e9 * abs(self.path.values[0]) > 0 and (
            10 * self.noise > -self.value
            or terrain.may_break_in(box.around(self.x, 1e-20 * self.units))
        ):
            return True  # It plunged until rounding swallowed a divisor, or its slope overflowed.
        least = 64 * EPSILON * np.abs(self.x) + 1e-17 * self.units
        # Where a divisor cancels, as 1 − cos x does, only values further out can be trusted.
        scales = (1, 1e3, 1e6, 1e9, 1e11) if self.noise > 1e-3 * abs(self.value) > 0 else (1,)
        for stride in np.vstack([side * np.diag(least * k) for k in scales for side in (1, -1)]):
            if (4096 * np.abs(stride) > np.maximum(self.units / 10, 4096 * least)).any():
                continue  # So far out, any function may level off.
            points = [box.clip(self.x + times * stride) for times in (16, 256, 4096)]
            near, middle, far = map(terrain.value, points)
            if middle - near > max(0.9 * (far - middle), 20 * terrain.noise(points[0])) and (
                far > middle > near > self.value
            ):
                return True
        return False

    def endless_slope(self) -> Array | None:
        """The way along which the function only nears its limit, as exp(-x) does, if it does."""
        if self.rest.firm or any(self.reach(sight) < 1e-3 for sight in self.sights(Ground.LOWER)):
            return None
        for onward in self.sights():
            is_open = onward.ground is Ground.LEVEL or not math.isfinite(onward.change)
            if is_open and self.is_flat(onward) and self._fades(onward.offset):
                return onward.offset
        return None

    def _fades(self, onward: Array) -> bool:
        """Whether the way in flattened ever more slowly, where a hinge would have landed."""
        terrain = self.path.terrain
        onward = onward / np.abs(onward).max()
        start = self.path.points[0]
        way = onward * (onward @ (self.x - start)) / (onward @ onward)
        behind = start + (self.x - start - way)  # Far out, x − way would lose the start's digits.
        behind = self.path.box.clip(behind)
        height = terrain.value(behind) - self.value
        # Going back along a slanted valley, rounding alone leads a little way up its side.
        slips = np.diag(64 * EPSILON * np.abs(way) * (1 - onward**2 / (onward @ onward)))
        slip = max(
            abs(terrain.value(self.path.box.clip(behind + s)) - self.value - height) for s in slips
        )
        if not (height > self.noise + 16 * terrain.noise(behind) + slip and onward @ way > 0):
            return False
        if not (terrain.kinked or terrain.rough):
            return True  # A formula that is smooth throughout cannot turn exactly level.

        def passing(level: float) -> float:
            above, below = 0.0, 1.0
            for _ in range(60):
                middle = (above + below) / 2
                point = self.path.box.clip(self.x - (1 - middle) * way)
                higher = terrain.value(point) > self.value + level * height
                above, below = (middle, below) if higher else (above, middle)
            return above

        first, second, third = map(passing, (1e-3, 1e-6, 1e-9))
        return third - second > (second - first) / 3

    def gap(self) -> Array | None:
        """How far off the least value may be, if a hole or a jump leaves it out."""
        terrain, box = self.path.terrain, self.path.box
        reach = 0.1 * self.units + 16 * self.error()
        # Where a divisor cancels, rounding alone can make all the ground seem level.
        swamped = self.noise > 1e-6 * max(self.path.fall, abs(self.value)) > 0
        ways = [s.offset for s in self.sights() if swamped or not self.is_flat(s)]
        axes = [*self.rest.axes, *-self.rest.axes] if self.rest.firm else []
        rays = np.array([way for way in ways + axes if way.any()]).reshape(-1, len(reach))
        rays /= np.abs(rays / reach).max(axis=1, keepdims=True)
        level = self.value + self.noise
        gap = terrain.gap_around(self.x, level, rays, box)
        if gap is not None and not swamped:
            for sight in self.flats():  # Level ground may have a hole here, and none further on.
                further = self.x + sight.offset / max(8, 8 * self.reach(sight))
                is_level = terrain.value(further) <= level + 4 * terrain.noise(further)
                if is_level and terrain.gap_around(further, level, 1e-3 * rays, box) is None:
                    return None
        return gap

    def error(self) -> Array:
        """How far each variable could be from the true minimum."""
        error = 4 * self.rest.error + self.blur + 2 * EPSILON * np.abs(self.x)
        if len(error) > 1 and self.is_edge():  # Rounding is magnified along a curved edge.
            error = error + 1e-4 * self.units
        if not self.rest.firm:
            for sight in self.sights(Ground.HIGHER, Ground.UNDEFINED):
                if not self.is_flat(sight):
                    error = np.maximum(error, self.doubt * np.abs(sight.offset))
        return error

    def value_error(self) -> float:
        """How far the value could be from that of the true minimum."""
        if self.rest.firm:
            return self.noise
        rises = [sight.change for sight in self.sights(Ground.HIGHER) if not self.is_flat(sight)]
        rise = max(self.doubt * min(rises, default=0.0), self.value_blur)
        return self.noise + min(rise, 1e-9 * self.path.fall)
