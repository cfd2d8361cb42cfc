"""The dependency graph: from hypotheses and citations, through the steps, to the theorem."""

from __future__ import annotations

import base64
import html
from collections.abc import Mapping
from itertools import pairwise
from typing import NamedTuple

from ..errors import InputError
from ..outline import Item, Kind
from ..results import Report, Run, Verdict
from .chains import chained
from .dependencies import Dependencies
from .graph_layout import NODE_ROOM, Place, arrange, components, reduced
from .tables import failing, is_finding
from .terminal import printable
from .typeset import colour, plain

_WIDTH, _HEIGHT, _PITCH, _MARGIN = 138, 24, 184, 18
_MOST_HYPOTHESES = 10  # beyond this many, those of a section are drawn as one
_LONGEST_LABEL = 21
_SPELLINGS = {"<=": "≤", ">=": "≥", "!=": "≠", "==": "=", "**": "^", "varepsilon": "ε"}
_SPELLINGS |= {"epsilon": "ε", "delta": "δ", "sigma": "\N{GREEK SMALL LETTER SIGMA}"}


class Node(NamedTuple):
    name: str  # of its item; a theorem of the library has none, and gives its own
    label: str
    statement: str
    verdict: Verdict
    section: tuple[str, ...] = ()


def _hypothesis_label(item: Item, statement: str) -> str:
    if not (item.symbol or item.name.startswith("hypothesis ")):
        return item.group
    for old, new in _SPELLINGS.items():
        statement = statement.replace(old, new)
    return statement


class Graph:
    """`edges` holds pairs of names, from what is used to what uses it."""

    def __init__(self, run: Run, dependencies: Dependencies, step: Item | None = None) -> None:
        self.nodes: list[Node] = []
        self.parents: dict[int, list[int]] = {}
        results = {result.item: result for result in run.results}
        listed = [item for item, result in results.items() if not is_finding(result, run)]
        shown = [*dependencies.behind(step), step] if step else listed
        used = {parent for item in shown for parent in dependencies.direct(item)}
        own = {item.name for item in results if item.kind is Kind.CITATION}
        number: dict[object, int] = {}
        for links, term in chained([i for i in shown if i in used or not i.given], failing(run)):
            item, statement = links[0], plain([term])
            result, direct = results[item], dependencies.direct(item)
            parents = [number[parent] for parent in direct if parent in number]
            inherited = {c for parent in direct for c in results[parent].citations}
            for citation in result.citations:
                if citation.name not in own and citation not in inherited:
                    if citation not in number:
                        name = citation.name
                        number[citation] = self._add(Node(name, name, name, Verdict.CITED), [])
                    parents.append(number[citation])
            label = _hypothesis_label(item, statement) if item.given else item.name
            node = Node(item.name, label, statement, result.verdict, item.section)
            number |= dict.fromkeys(links, self._add(node, parents))

    def _add(self, node: Node, parents: list[int]) -> int:
        self.parents[len(self.nodes)] = list(dict.fromkeys(parents))
        self.nodes.append(node)
        return len(self.nodes) - 1

    @property
    def edges(self) -> list[tuple[str, str]]:
        names = [node.name for node in self.nodes]
        return [(names[p], names[n]) for n, parents in self.parents.items() for p in parents]

    def __repr__(self) -> str:
        labels = [printable(node.label) for node in self.nodes]
        return "\n".join(
            f"{labels[n]} <- {', '.join(labels[p] for p in parents) or 'nothing'}"
            for n, parents in self.parents.items()
            if parents or self.nodes[n].verdict not in (Verdict.GIVEN, Verdict.CITED)
        )

    def _box(self, node: Node, x: float, y: float, anchors: Mapping[str, str]) -> str:
        label = printable(node.label)
        label = label if len(label) <= _LONGEST_LABEL else label[: _LONGEST_LABEL - 1] + "…"
        title = printable(f"{node.label} ({node.verdict}): {node.statement}")
        box = (
            f'<g><title>{html.escape(title)}</title><rect x="{x:.0f}" y="{y - _HEIGHT / 2:.0f}" '
            f'width="{_WIDTH}" height="{_HEIGHT}" rx="{12 if node.verdict == "given" else 4}" '
            f'fill="{colour(node.verdict)}"/><text x="{x + _WIDTH / 2:.0f}" y="{y + 4:.0f}" '
            f'fill="#fff">{html.escape(label)}</text></g>'
        )
        return f'<a href="#{anchors[node.name]}">{box}</a>' if node.name in anchors else box

    def _drawn(self) -> tuple[dict[int, Node], dict[int, list[int]]]:
        nodes, sections = dict(enumerate(self.nodes)), dict[tuple[str, ...], list[int]]()
        given = [n for n, node in nodes.items() if node.verdict is Verdict.GIVEN]
        for n in given if len(given) > _MOST_HYPOTHESES else ():
            sections.setdefault(nodes[n].section, []).append(n)
        stand_in = {n: members[0] for members in sections.values() for n in members}
        for section, (first, *others) in sections.items():
            if others:
                label = f"given: {section[-1]}" if section else "standing hypotheses"
                statements = [nodes[first].statement, *[nodes.pop(n).statement for n in others]]
                nodes[first] = nodes[first]._replace(label=label, statement="; ".join(statements))
        return nodes, {n: [*{stand_in.get(p, p): None for p in self.parents[n]}] for n in nodes}

    def svg(self, anchors: Mapping[str, str] | None = None) -> str:
        """An edge that a longer path implies is left out."""
        nodes, parents = self._drawn()
        parts = components(reduced(parents))
        layouts = [arrange(part) for part in parts if len(part) > 1]
        columns = max([4, *[c + 1 for places, _ in layouts for c, _ in places.values()]])
        if alone := [node for part in parts if len(part) == 1 for node in part]:
            rows = {n: (i % columns, float(i // columns * NODE_ROOM)) for i, n in enumerate(alone)}
            layouts.append((rows, []))
        shapes, top, width = [], float(_MARGIN), 0
        for places, paths in layouts:
            shapes += [_edge(path, top) for path in paths]
            for node, (column, y) in places.items():
                shapes.append(self._box(nodes[node], column * _PITCH, top + y, anchors or {}))
                width = max(width, column * _PITCH + _WIDTH)
            top += max(y for row in (places.values(), *paths) for _, y in row) + 1.5 * NODE_ROOM
        height = max(round(top - 1.5 * NODE_ROOM + _MARGIN), 1)
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
            f'viewBox="0 0 {width} {height}" font-family="sans-serif" font-size="11" '
            f'text-anchor="middle" style="min-width:{width * 2 // 3}px">{"".join(shapes)}</svg>'
        )

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        """As an image, which even a notebook that is not trusted shows."""
        from .notebook import bundle

        source = f"data:image/svg+xml;base64,{base64.b64encode(self.svg().encode()).decode()}"
        image = f'<div class="graph"><img alt="dependency graph" src="{source}"></div>'
        return bundle(repr(self), image)


def _edge(path: list[Place], top: float) -> str:
    moves = [f"M{path[0][0] * _PITCH + _WIDTH} {top + path[0][1]:.0f}"]
    for (column, before), (_, after) in pairwise(path):
        start, end = column * _PITCH + _WIDTH, (column + 1) * _PITCH
        middle, y = (start + end) // 2, f"{top + after:.0f}"
        moves.append(f"H{start}C{middle} {top + before:.0f} {middle} {y} {end} {y}")
    return f'<path d="{"".join(moves)}m-5 -3l5 3l-5 3" fill="none" stroke="#8c959f"/>'


def of_report(report: Report, step: str | None) -> Graph:
    """Of what leads to one step, or of all; for a chain, to its last link."""
    last = None if step is None else report.links(step)[-1]
    runs = [run for run in report.runs if last is None or last in run.results]
    if len(runs) != 1:
        raise InputError("a graph is of one derivation; check one, or name a step")
    return Graph(runs[0], Dependencies(runs[0]), last.item if last is not None else None)
