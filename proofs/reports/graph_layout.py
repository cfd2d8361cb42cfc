"""Places an acyclic graph in columns from left to right, so that no edge runs through a node."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from statistics import fmean

NODE_ROOM, EDGE_ROOM = 32, 7
_SWEEPS = 4
Place = tuple[int, float]  # column, and height of the middle
Parents = Mapping[int, Sequence[int]]  # nodes are numbered from 0, and listed after their parents


def reduced(parents: Parents) -> dict[int, list[int]]:
    """Without the edges that a longer path implies."""
    above: dict[int, set[int]] = {}
    kept = {}
    for node, direct in parents.items():
        implied = set[int]().union(*[above[parent] for parent in direct])
        kept[node], above[node] = [p for p in direct if p not in implied], implied | {*direct}
    return kept


def components(parents: Parents) -> list[Parents]:
    group = {node: {node} for node in parents}
    for node, direct in parents.items():
        for parent in direct:
            if group[parent] is not group[node]:
                small, large = sorted((group[parent], group[node]), key=len)
                large |= small
                group |= dict.fromkeys(small, large)
    order = {node: place for place, node in enumerate(parents)}
    distinct = {id(members): members for members in group.values()}.values()
    return [{n: parents[n] for n in sorted(members, key=order.__getitem__)} for members in distinct]


def _columns(parents: Parents) -> dict[int, int]:
    """Each node as far right as its children allow, and a last one just after its parents."""
    column: dict[int, int] = {}
    children: dict[int, list[int]] = {node: [] for node in parents}
    for node, direct in parents.items():
        column[node] = max((column[parent] + 1 for parent in direct), default=0)
        for parent in direct:
            children[parent].append(node)
    for node in reversed(list(parents)):
        column[node] = min((column[child] - 1 for child in children[node]), default=column[node])
    return column


def _stack(nodes: list[int], wanted: Mapping[int, float]) -> dict[int, float]:
    """As near to the wanted heights as room allows. A negative node is a bend of an edge."""
    offsets: dict[int, float] = {}
    used = 0.0
    blocks: list[list[int]] = []  # of nodes that touch, and so move as one

    def base(block: list[int]) -> float:
        return fmean([wanted[node] - offsets[node] for node in block])

    for node in sorted(nodes, key=wanted.__getitem__):
        room = NODE_ROOM if node >= 0 else EDGE_ROOM
        offsets[node], used = used + room / 2, used + room
        blocks.append([node])
        while len(blocks) > 1 and base(blocks[-2]) > base(blocks[-1]):
            blocks[-2:] = [blocks[-2] + blocks[-1]]
    bases = map(base, blocks)
    return {n: at + offsets[n] for block, at in zip(blocks, bases, strict=True) for n in block}


def arrange(parents: Parents) -> tuple[dict[int, Place], list[list[Place]]]:
    """The places of the nodes, the highest at 0, and the path of each edge."""
    column, paths = _columns(parents), []
    bends: dict[tuple[int, int], int] = {}  # the edges from one node share theirs
    for node, direct in parents.items():
        for parent in direct:
            between = range(column[parent] + 1, column[node])
            inner = [bends.setdefault((parent, c), -1 - len(bends)) for c in between]
            paths.append([parent, *inner, node])
    column |= {bend: c for (_, c), bend in bends.items()}
    neighbours: dict[int, list[list[int]]] = {node: [[], []] for node in column}
    for left, right in {pair: None for path in paths for pair in pairwise(path)}:
        neighbours[right][0].append(left)
        neighbours[left][1].append(right)
    layers: list[list[int]] = [[] for _ in range(max(column.values()) + 1)]
    for node, c in column.items():
        layers[c].append(node)
    height = dict.fromkeys(column, 0.0)
    for sweep in range(2 * _SWEEPS + 1):
        for layer in filter(None, layers[:: -1 if sweep % 2 else 1]):
            near = {
                n: neighbours[n][sweep % 2] or neighbours[n][1 - sweep % 2] or [n] for n in layer
            }
            height |= _stack(layer, {n: fmean(height[m] for m in near[n]) for n in layer})
    top = min(height.values())
    places = {node: (column[node], height[node] - top) for node in column}
    return {node: places[node] for node in parents}, [[places[n] for n in path] for path in paths]
