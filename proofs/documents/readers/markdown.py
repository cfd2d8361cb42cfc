"""Reads Markdown, with the additions of MyST, Quarto, R Markdown and kramdown."""

from __future__ import annotations

import re
from bisect import bisect_right
from functools import cache
from typing import TYPE_CHECKING

from ..document import Findings
from ..passage import Passage
from .delimiters import Scanner

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

MAX_NESTING = 10
_FRONT_MATTER = re.compile(
    r"\s*(?:---[ \t]*\n(?=[\w\"'#-]+.*(?::|\n)).*?\n(?:---|\.\.\.)"
    r"|\+\+\+[ \t]*\n.*?\n\+\+\+)[ \t]*(?:\n|$)",
    re.DOTALL,
)
# Without one of these there is only prose, and the block parser need not even be imported.
_BLOCK_MARKUP = re.compile(r"```|~~~|\t|    |^[ >*+\d.)-]*#|^[ >]*(?:=+|-+) *$", re.MULTILINE)
_PROSE_DIRECTIVE = re.compile(
    r"\{(?:prf:[\w-]+|note|tip|hint|warning|important|attention|caution|danger|error|seealso"
    r"|admonition|exercise[\w-]*|solution[\w-]*|proof|theorem|lemma|corollary|proposition|remark"
    r"|definition|example|margin|sidebar|dropdown|toggle|card|tab-\w+|topic|epigraph|figure"
    r"|table|list-table|only|div|block2?)\b"
)
_OPTIONS = re.compile(r"(?:[ \t]*:[\w-]+:.*\n)+|[ \t]*---\n(?:.*\n)*?[ \t]*---\n")
_OPTION_LABEL = re.compile(r"(?:label|name): *(\S+)")
_COLON_MATH = re.compile(r"^ *(:{3,}) *\{math\}.*\n((?:(?! *:::).*\n)*+) *:{3,}", re.MULTILINE)
_SIDE_LINES = re.compile(r"^ *:::.*|^\([\w:.-]+\)= *$|^% (.*)|^\[//\]: *# *\((.*)\)", re.MULTILINE)
_SPACING = re.compile(r"(?m)^ *~(?=~~.*[\\$])")  # tildes that space a formula open no fence
_ADMONITION = re.compile(r"^ *(?:!!!|\?\?\?\+?|===) [\w\"].*\n\s*\Z", re.MULTILINE)


@cache
def _block_parser() -> MarkdownIt:
    from markdown_it import MarkdownIt

    return MarkdownIt("commonmark", {"html": False}).disable(["inline", "text_join"])


def read(findings: Findings, spans: list[tuple[int, int]]) -> None:
    """Read each span as a text of its own."""
    text = findings.source.text
    code: list[list[tuple[int, int]]] = []
    for start, end in spans:
        if front := _FRONT_MATTER.match(text, start, end):
            findings.hide(*front.span())
            start = front.end()
        code.append(_blocks(findings, start, end, 0))
    for fence in _COLON_MATH.finditer(findings.apply_hiding()):
        _math_block(findings, fence.span(), fence.span(2))
    for line in _SIDE_LINES.finditer(findings.apply_hiding()):
        if line.lastindex:
            findings.comment(*line.span(), line[line.lastindex])
        else:
            findings.hide(*line.span())
    findings.apply_hiding()
    blocks = list(findings.formulas)
    for (start, end), indented in zip(spans, code, strict=True):
        Scanner(findings, start, end, markdown=True).scan(indented)
    _drop_false_headings(findings)
    # Math blocks were blanked to keep the scanner out of them.
    visible, parts, at = findings.apply_hiding(), [], 0
    for block in sorted(blocks, key=lambda formula: formula.start):
        parts += [visible[at : block.start], text[block.start : block.end]]
        at = block.end
    findings.source.text = "".join(parts) + visible[at:]


def _blocks(findings: Findings, start: int, end: int, depth: int) -> list[tuple[int, int]]:
    """Record fences and headings. Returns the indented blocks, which may yet be mathematics."""
    text = findings.source.text
    if not _BLOCK_MARKUP.search(text, start, end):
        return []
    if depth > MAX_NESTING:
        raise findings.source.error(f"directives may nest at most {MAX_NESTING} deep", start)
    lines = [start + offset for offset in Passage.of_file(text[start:end], "").starts] + [end]
    tokens, indented = _block_parser().parse(_SPACING.sub("x", text[start:end])), []
    admonition_end = -1
    for place, token in enumerate(tokens):
        if token.map is None:
            continue
        first, last = token.map
        span = lines[first], lines[last]
        if token.type == "heading_open":
            title = re.sub(r"\{[#.:-][^{}]*\}$", "", tokens[place + 1].content)
            findings.add_heading(title, int(token.tag[1]), span[0], span[1] - 1)
        elif token.type == "code_block" and span[0] > admonition_end:
            if _ADMONITION.search(text[max(span[0] - 200, start) : span[0]]):
                admonition_end = span[1]
            else:
                indented.append(span)
        elif token.type == "fence":
            body = lines[first + 1], lines[min(first + 1 + token.content.count("\n"), last)]
            info = token.info.strip()
            if info == "math" or info.startswith("{math}"):
                _math_block(findings, span, body)
            elif _PROSE_DIRECTIVE.match(info):
                options = _OPTIONS.match(text, *body)
                findings.hide(span[0], text.index("{", span[0]))
                findings.hide(body[0], options.end() if options else body[0])
                findings.hide(body[1], span[1])
                indented += _blocks(
                    findings, options.end() if options else body[0], body[1], depth + 1
                )
            else:
                findings.hide(*span)
    return indented


def _math_block(findings: Findings, span: tuple[int, int], body: tuple[int, int]) -> None:
    options = _OPTIONS.match(findings.source.text, *body)
    label = _OPTION_LABEL.search(options[0]) if options else None
    inner = options.end() if options else body[0], body[1]
    findings.add_formula(span, inner, display=True, label=label[1] if label else None)
    findings.hide(*span)


def _drop_false_headings(findings: Findings) -> None:
    """A lone `=` inside a formula underlines nothing, and a `#` in a comment starts nothing."""
    spans = sorted(
        [(formula.start, formula.end) for formula in findings.formulas] + findings.hidden
    )

    def is_covered(offset: int) -> bool:
        place = bisect_right(spans, offset, key=lambda span: span[0])
        return place > 0 and offset < spans[place - 1][1]

    findings.headings = [heading for heading in findings.headings if not is_covered(heading.end)]
