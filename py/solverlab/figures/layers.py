"""Laying out a graph in layers, so that wires pass between its nodes and seldom cross."""

from collections.abc import Collection, Sequence
from itertools import pairwise
from typing import NamedTuple

Spot = tuple[int, float]  # A layer, and a place across it, centered on 0.

_WIRE_ROOM = 0.3  # A wire that passes through a layer takes this much of a node's room.


class Layers(NamedTuple):
    """Each node's spot, and the spots along the wire from each input to each node."""

    spots: list[Spot]
    wires: dict[tuple[int, int], list[Spot]]
    length: int
    breadth: float


def layered(inputs: Sequence[Sequence[int]]) -> Layers:
    """Lay out nodes that are listed after their inputs."""
    depths: list[int] = []
    for sources in inputs:
        depths.append(max((depths[source] + 1 for source in sources), default=0))
    feeds: list[list[int]] = [[] for _ in inputs]
    paths = {}
    for target, sources in enumerate(inputs):
        for source in sources:
            passed = range(depths[source] + 1, depths[target])
            paths[source, target] = [source, *range(len(depths), len(depths) + len(passed)), target]
            depths += passed
            feeds += [[] for _ in passed]
            for before, after in pairwise(paths[source, target]):
                feeds[after].append(before)
    rooms = [1.0] * len(inputs) + [_WIRE_ROOM] * (len(depths) - len(inputs))
    layers = [[i for i, d in enumerate(depths) if d == depth] for depth in range(max(depths) + 1)]
    across = _arranged(layers, feeds, rooms)
    low = min(place - room / 2 for place, room in zip(across, rooms, strict=True))
    high = max(place + room / 2 for place, room in zip(across, rooms, strict=True))
    spots = [(depth, place - (low + high) / 2) for depth, place in zip(depths, across, strict=True)]
    wires = {ends: [spots[index] for index in path] for ends, path in paths.items()}
    return Layers(spots[: len(inputs)], wires, len(layers), high - low)


def _arranged(layers: list[list[int]], feeds: list[list[int]], rooms: list[float]) -> list[float]:
    """Sweep forward, back and forward, moving each node toward the middle of its neighbors."""
    users: list[list[int]] = [[] for _ in feeds]
    for target, sources in enumerate(feeds):
        for source in sources:
            users[source].append(target)
    across = [float(index) for index in range(len(feeds))]
    for sweep, neighbors in ((layers, feeds), (layers[::-1], users), (layers, feeds)):
        for layer in sweep:
            wanted = {i: _mean([across[k] for k in neighbors[i] or [i]]) for i in layer}
            edge, packed = -1e9, {}
            for index in sorted(layer, key=lambda i: (wanted[i], across[i])):
                packed[index] = max(wanted[index], edge + rooms[index] / 2)
                edge = packed[index] + rooms[index] / 2
            shift = _mean(wanted.values()) - _mean(packed.values())
            for index, place in packed.items():
                across[index] = place + shift
    return across


def _mean(values: Collection[float]) -> float:
    return sum(values) / len(values)
