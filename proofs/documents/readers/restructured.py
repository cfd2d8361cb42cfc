"""Reads reStructuredText. Docutils drops Sphinx's math options and gives roles no line."""

import re

from ..passage import Passage
from .builder import Builder

_DIRECTIVE = re.compile(r"\s*(?:[-*+] +|\d+\. +|#\. +)?(\.\.)(?: +([\w:-]+?) ?::(?: +|$)| +|$)")
_OPTION = re.compile(r"\s+:([\w-]+):(?: +(.*)|$)")
_UNDERLINE = re.compile(r"([!-/:-@\[-`{-~])\1{2,}")
_CONTENT = r"(?:[^`\n]|\n(?![ \t]*\n))"
_LITERAL = re.compile(rf"``{_CONTENT}++``")
# A stray backquote must not pair with the one that opens the next role.
_ROLE = re.compile(rf"(:[\w:-]{{1,30}}:)?`({_CONTENT}++)(?<!:math:)`(:math:|_)?")
_CODE = frozenset(
    """code code-block sourcecode literalinclude raw ipython doctest testcode testoutput
    testsetup plot jupyter-execute graphviz toctree highlight parsed-literal index""".split()  # noqa: SIM905
)


def read(source: Passage) -> Builder:
    builder = Builder(source)
    blocks = _Blocks(builder)
    place = 0
    while place < len(blocks.lines):
        place = blocks.read(place)
    for literal in _LITERAL.finditer(builder.apply_hiding()):
        builder.hide(*literal.span())
    for role in _ROLE.finditer(builder.apply_hiding()):
        before, after = role[1], role[3]
        if ":math:" in (before, after) or (blocks.math_is_default and not (before or after)):
            builder.add_formula(role.span(), role.span(2), display=False)
        elif after != "_":  # a link is prose
            builder.hide(*role.span())
    return builder


class _Blocks:
    """Each method reads what starts at a line, and returns the index of the line after it."""

    def __init__(self, builder: Builder) -> None:
        self.builder, self.math_is_default = builder, False
        self.lines = list(re.finditer(r"^.*$", builder.source.text, re.MULTILINE))
        self.levels: dict[tuple[str, bool], int] = {}  # of each style of heading

    def read(self, place: int) -> int:
        lines, after = self.lines, place + 1
        line = lines[place][0].rstrip()
        if directive := _DIRECTIVE.match(line):
            return self.directive(place, directive)
        if line.endswith("::") and not _UNDERLINE.fullmatch(line):
            after = _block_end(lines, place, _indent(line))
            self.builder.hide(lines[place].end(), lines[after - 1].end())
        elif line.lstrip().startswith(">>>"):
            while after < len(lines) and lines[after][0].strip():
                after += 1
            self.builder.hide(lines[place].start(), lines[after - 1].end())
        elif line and after < len(lines) and _UNDERLINE.fullmatch(lines[after][0].rstrip()):
            return self.heading(place)
        return after

    def directive(self, place: int, directive: re.Match[str]) -> int:
        """One without a name is a comment, or a footnote."""
        name, rest = directive[2], directive.string[directive.end() :]
        if name == "default-role" and rest.endswith("math"):
            self.math_is_default = True
        is_prose = name not in ("math", *_CODE) if name else rest.startswith("[")
        if is_prose:
            return place + 1
        offset, after = self.lines[place].start(), _block_end(self.lines, place, directive.start(1))
        start, end = offset + directive.start(1), self.lines[after - 1].end()
        if name == "math":
            _math(self.builder, self.lines[place:after], offset + directive.end(), start)
        elif name:
            self.builder.hide(start, end)
        else:
            self.builder.comment(start, end, self.builder.source.text[start + len("..") : end])
        return after

    def heading(self, place: int) -> int:
        title, rule = self.lines[place], self.lines[place + 1]
        overlined = place > 0 and self.lines[place - 1][0].rstrip() == rule[0].rstrip()
        level = self.levels.setdefault((rule[0][0], overlined), len(self.levels) + 1)
        self.builder.add_heading(title[0], level, *title.span())
        self.builder.hide(*rule.span())
        if overlined:
            self.builder.hide(self.lines[place - 1].start(), title.start())
        return place + 2


def _indent(line: str) -> int:
    wide = line.expandtabs()
    return len(wide) - len(wide.lstrip())


def _end_of_text(line: re.Match[str]) -> int:
    return line.start() + len(line[0].rstrip())


def _block_end(lines: list[re.Match[str]], place: int, indent: int) -> int:
    """The index after the last line that is indented under this one."""
    end = place + 1
    for index in range(place + 1, len(lines)):
        if lines[index][0].strip():
            if _indent(lines[index][0]) <= indent:
                break
            end = index + 1
    return end


def _math(builder: Builder, lines: list[re.Match[str]], argument: int, start: int) -> None:
    """As in Sphinx, a blank line separates two equations, unless the block is not to be wrapped."""
    options: dict[str, str | None] = {}
    spans = [(argument, _end_of_text(lines[0]))]
    for line in lines[1:]:
        option = _OPTION.match(line[0])
        if option:
            options[option[1]] = option[2] and option[2].strip()
        if option or not (line[0].strip() or "nowrap" in options):
            spans.append((line.end(), line.end()))
        else:
            spans[-1] = spans[-1][0], _end_of_text(line)
    for span in spans:
        if builder.source.text[slice(*span)].strip():
            label = options.get("label") or options.get("name")
            builder.add_formula((start, span[1]), span, display=True, label=label)
            start = span[1]
