"""Reads reStructuredText. Docutils drops Sphinx's math options and gives roles no line."""

import re

from ..document import Findings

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


def read(findings: Findings) -> None:
    lines = list(re.finditer(r"^.*$", findings.source.text, re.MULTILINE))
    styles: dict[tuple[str, bool], int] = {}
    math_is_default, place = False, 0
    while place < len(lines):
        line = lines[place][0].rstrip()
        directive = _DIRECTIVE.match(line)
        after = place + 1
        if directive and (directive[2] in (None, "math") or directive[2] in _CODE):
            after = _block_end(lines, place, directive.start(1))
            span = lines[place].start() + directive.start(1), lines[after - 1].end()
            if directive[2] == "math":
                _math(findings, lines[place:after], lines[place].start() + directive.end(), span[0])
            elif directive[2]:
                findings.hide(*span)
            elif line[directive.end() :].startswith("["):  # a footnote is prose
                after = place + 1
            else:
                findings.comment(*span, findings.source.text[span[0] + 2 : span[1]])
        elif directive:
            math_is_default |= directive[2] == "default-role" and line.endswith("math")
        elif line.endswith("::") and not _UNDERLINE.fullmatch(line):
            after = _block_end(lines, place, _indent(line))
            findings.hide(lines[place].end(), lines[after - 1].end())
        elif line.lstrip().startswith(">>>"):
            while after < len(lines) and lines[after][0].strip():
                after += 1
            findings.hide(lines[place].start(), lines[after - 1].end())
        elif line and after < len(lines) and _UNDERLINE.fullmatch(rule := lines[after][0].rstrip()):
            overlined = place > 0 and lines[place - 1][0].rstrip() == rule
            level = styles.setdefault((rule[0], overlined), len(styles) + 1)
            findings.add_heading(line, level, *lines[place].span())
            findings.hide(*lines[after].span())
            findings.hide(lines[place - overlined].start(), lines[place].start())
            after += 1
        place = after
    for literal in _LITERAL.finditer(findings.apply_hiding()):
        findings.hide(*literal.span())
    for role in _ROLE.finditer(findings.apply_hiding()):
        if ":math:" in (role[1], role[3]) or (math_is_default and not (role[1] or role[3])):
            findings.add_formula(role.span(), role.span(2), display=False)
        elif role[3] != "_":
            findings.hide(*role.span())


def _indent(line: str) -> int:
    wide = line.expandtabs()
    return len(wide) - len(wide.lstrip())


def _block_end(lines: list[re.Match[str]], place: int, indent: int) -> int:
    """The index after the last line that is indented under this one."""
    end = place + 1
    for index in range(place + 1, len(lines)):
        if lines[index][0].strip():
            if _indent(lines[index][0]) <= indent:
                break
            end = index + 1
    return end


def _math(findings: Findings, lines: list[re.Match[str]], argument: int, start: int) -> None:
    """As in Sphinx, a blank line separates two equations, unless the block is not to be wrapped."""
    options: dict[str, str | None] = {}
    spans = [(argument, lines[0].end())]
    for line in lines[1:]:
        option = _OPTION.match(line[0])
        if option:
            options[option[1]] = option[2] and option[2].strip()
        if option or not (line[0].strip() or "nowrap" in options):
            spans.append((line.end(), line.end()))
        else:
            spans[-1] = spans[-1][0], line.end()
    for span in spans:
        if findings.source.text[slice(*span)].strip():
            label = options.get("label") or options.get("name")
            findings.add_formula((start, span[1]), span, display=True, label=label)
            start = span[1]
