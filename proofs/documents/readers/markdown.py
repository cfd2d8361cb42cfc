"""Reads Markdown, with the additions of MyST, Quarto, R Markdown and kramdown."""

from __future__ import annotations

import re
from bisect import bisect_right
from functools import cache
from itertools import accumulate, pairwise
from typing import TYPE_CHECKING

from ..passage import Passage, Span, line_starts
from .builder import Builder
from .delimiters import DelimiterScanner

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

    from ..document import Formula

MAX_NESTING = 10
_FRONT_MATTER = re.compile(
    r"\s*(?:---[ \t]*\n(?=[\w\"'#-]).*?\n(?:---|\.\.\.)"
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
_ATTRIBUTES = re.compile(r"\{[#.:-][^{}]*\}$")
_OPTION_LABEL = re.compile(r"(?:label|name): *(\S+)")
_COLON_MATH = re.compile(r"^ *(:{3,}) *\{math\}.*\n((?:(?! *:::).*\n)*+) *:{3,}", re.MULTILINE)
_SIDE_LINES = re.compile(r"^ *:::.*|^\([\w:.-]+\)= *$|^% (.*)|^\[//\]: *# *\((.*)\)", re.MULTILINE)
_SPACING = re.compile(r"(?m)^ *~(?=~~.*[\\$])")  # tildes that space a formula open no fence
_ADMONITION = re.compile(r"^ *(?:!!!|\?\?\?\+?|===) [\w\"].*\n\s*\Z", re.MULTILINE)


@cache
def _block_parser() -> MarkdownIt:
    from markdown_it import MarkdownIt

    return MarkdownIt("commonmark", {"html": False}).disable(["inline", "text_join"])


def read(source: Passage, cell_lengths: list[int]) -> Builder:
    """Each cell is read as a text of its own."""
    builder, text = Builder(source), source.text
    spans = list(pairwise(accumulate(cell_lengths, initial=0)))
    code = []
    for start, end in spans:
        if front := _FRONT_MATTER.match(text, start, end):
            builder.hide(*front.span())
        code.append(_blocks(builder, front.end() if front else start, end, 0))
    for fence in _COLON_MATH.finditer(builder.apply_hiding()):
        _math_block(builder, fence.span(), fence.span(2))
    for line in _SIDE_LINES.finditer(builder.apply_hiding()):
        if line.lastindex:
            builder.comment(*line.span(), line[line.lastindex])
        else:
            builder.hide(*line.span())
    builder.apply_hiding()
    math_blocks = list(builder.formulas)
    for (start, end), indented in zip(spans, code, strict=True):
        DelimiterScanner(builder, start, end, markdown=True).scan(indented)
    _drop_false_headings(builder)
    builder.source.text = _restored(builder.apply_hiding(), text, math_blocks)
    return builder


def _restored(visible: str, original: str, math_blocks: list[Formula]) -> str:
    """The blocks were blanked only to keep the search for delimiters out of them."""
    parts, at = [], 0
    for block in sorted(math_blocks, key=lambda formula: formula.start):
        parts += [visible[at : block.start], original[block.start : block.end]]
        at = block.end
    return "".join(parts) + visible[at:]


def _blocks(builder: Builder, start: int, end: int, depth: int) -> list[Span]:
    """Record fences and headings. Returns the indented blocks, which may yet be mathematics."""
    text = builder.source.text
    if not _BLOCK_MARKUP.search(text, start, end):
        return []
    if depth > MAX_NESTING:
        raise builder.source.error(f"directives may nest at most {MAX_NESTING} deep", start)
    lines = [*line_starts(text[start:end], start), end]
    tokens, indented = _block_parser().parse(_SPACING.sub("x", text[start:end])), []
    admonition_end = -1
    for place, token in enumerate(tokens):
        if token.map is None:
            continue
        first, last = token.map
        span = lines[first], lines[last]
        if token.type == "heading_open":
            title = _ATTRIBUTES.sub("", tokens[place + 1].content)
            builder.add_heading(title, int(token.tag[1]), span[0], span[1] - 1)
        elif token.type == "code_block" and span[0] > admonition_end:
            if _ADMONITION.search(text[max(span[0] - 200, start) : span[0]]):
                admonition_end = span[1]
            else:
                indented.append(span)
        elif token.type == "fence":
            body = lines[first + 1], lines[min(first + 1 + token.content.count("\n"), last)]
            indented += _fence(builder, token.info.strip(), span, body, depth)
    return indented


def _fence(builder: Builder, info: str, span: Span, body: Span, depth: int) -> list[Span]:
    """A fence holds a formula, more Markdown, or code. Returns the indented blocks in it."""
    text = builder.source.text
    if info == "math" or info.startswith("{math}"):
        _math_block(builder, span, body)
    elif _PROSE_DIRECTIVE.match(info):
        options = _OPTIONS.match(text, *body)
        start = options.end() if options else body[0]
        builder.hide(span[0], text.index("{", span[0]))
        builder.hide(body[0], start)
        builder.hide(body[1], span[1])
        return _blocks(builder, start, body[1], depth + 1)
    else:
        builder.hide(*span)
    return []


def _math_block(builder: Builder, span: Span, body: Span) -> None:
    options = _OPTIONS.match(builder.source.text, *body)
    label = _OPTION_LABEL.search(options[0]) if options else None
    inner = options.end() if options else body[0], body[1]
    builder.add_formula(span, inner, display=True, label=label[1] if label else None)
    builder.hide(*span)


def _drop_false_headings(builder: Builder) -> None:
    """A lone `=` inside a formula underlines nothing, and a `#` in a comment starts nothing."""
    spans = sorted([(formula.start, formula.end) for formula in builder.formulas] + builder.hidden)

    def is_covered(offset: int) -> bool:
        place = bisect_right(spans, offset, key=lambda span: span[0])
        return place > 0 and offset < spans[place - 1][1]

    builder.headings = [heading for heading in builder.headings if not is_covered(heading.end)]
