"""Finds the formulas that stand between delimiters, in Markdown and in LaTeX."""

from __future__ import annotations

import re
from bisect import bisect_left
from functools import cached_property

from ..document import Formula
from .builder import Builder

_ENVIRONMENTS = (
    "equation|align|alignat|flalign|gather|multline|eqnarray|displaymath|math|dmath"
    "|IEEEeqnarray|aligned|split|gathered"
)
_MATH = rf"(?P<math>\$\$|\$|\\\(|\\\[|\\begin\s*\{{(?P<name>(?:{_ENVIRONMENTS})\*?)\}})"
_IN_LATEX = re.compile(rf"{_MATH}|\\.", re.DOTALL)
_IN_MARKDOWN = re.compile(
    r"(?P<role>\{math\}`|\$`)|(?P<code>`+)|(?P<comment><!--)"
    r"|(?P<struck>(?<![^\s(*_>])~~(?=[^\s~])|<(?:s|del|strike)>)"
    r"|<(?P<tag>pre|code|script|style)\b|(?P<liquid>\{%-? *(?:highlight|comment)\b)"
    rf"|(?P<doubled>\\\\[(\[](?!-?[\d.]+ ?[a-z]{{2}}\]))|{_MATH}|\\.|\]\([^()\s]*\)|https?://[^\s$<>]*",
    re.DOTALL,
)
_CLOSERS = {
    "$$": r"(?<!\\)\$\$",
    r"\(": r"\\\)",
    r"\[": r"(?<!\\)\\\]|(?<=\\\\)\\\]",
    r"\\(": r"\\\\\)",  # doubled, to get through Markdown's own escapes
    r"\\[": r"\\\\\]",
}
_INLINE = re.compile(
    r"(?:\\(?:text\w*|[mh]box)\s*\{[^{}$]*(?:\$[^{}$]*\$[^{}$]*)*+\}|\\.|[^$\\])*+", re.S
)
_PARAGRAPH_END = r"\n[ \t]*\n"
_SENTENCE = re.compile(r"(?<![\\\w])(?:[A-Za-z]{2,}+[,.]? ){5}")
_TEXT = re.compile(r"\\(?:\w*text\w*|[mh]box|tag)\*?\s*\{[^{}]*\}|%.*")
_WORD = re.compile(r"(?<![\\\w{])[A-Za-z]{3,}|\b(?:to|or|of|is|in|at|a)\b ")
_NAME = re.compile(r"[ \t]*(?:\{#([\w:.-]+)\}|\(([\w:.-]+)\)[ \t]*(?=\n|$))")
_QUOTE = re.compile(r"^(?:[ \t]*>)+", re.MULTILINE)


class DelimiterScanner:
    """Each search for a closing delimiter is remembered, so unclosed ones cost no extra pass."""

    def __init__(self, builder: Builder, start: int, end: int, markdown: bool) -> None:
        self.builder, self.text = builder, builder.source.text
        self.start, self.end, self.markdown = start, end, markdown
        self.found: dict[str, tuple[int, int]] = {}

    def next(self, pattern: str, at: int) -> tuple[int, int]:
        """The span of the next match, or an empty one at the end."""
        if self.found.get(pattern, (-1, -1))[0] < at:
            match = re.compile(pattern).search(self.text, at, self.end)
            self.found[pattern] = match.span() if match else (self.end, self.end)
        return self.found[pattern]

    @cached_property
    def runs(self) -> list[tuple[int, int]]:
        """The length and start of each run of backticks, in that order."""
        found = re.compile("`+").finditer(self.text, self.start, self.end)
        return sorted((len(run[0]), run.start()) for run in found)

    def next_run(self, length: int, at: int) -> tuple[int, int]:
        """As `next`. A pattern for each length would cost a pass for each."""
        place = bisect_left(self.runs, (length, at))
        found, start = self.runs[place] if place < len(self.runs) else (0, 0)
        return (start, start + length) if found == length else (self.end, self.end)

    def scan(self, code: list[tuple[int, int]]) -> None:
        """`code` lists blocks that are code unless they start inside a formula."""
        openers = _IN_MARKDOWN if self.markdown else _IN_LATEX
        at, pending = self.start, sorted(code, reverse=True)
        while True:
            while pending and pending[-1][0] < at:
                pending.pop()
            match = openers.search(self.text, at, pending[-1][0] if pending else self.end)
            if match:
                at = self.opened(match)
            elif pending:
                self.builder.hide(*pending[-1])
                at = pending.pop()[1]
            else:
                return

    def opened(self, match: re.Match[str]) -> int:
        """Read what starts here, and return where it ends."""
        kind, at = match.lastgroup, match.end()
        if kind == "math" and match[0] == "$":
            return self.inline(match)
        if kind in ("math", "doubled"):
            return self.display(match)
        if kind is None:
            return at
        closer = {
            "role": r"`\$?" if match[0][0] == "$" else "`",
            "code": "",
            "comment": "-->",
            "struck": r"(?<=[^\s~])~~(?!~)" if match[0] == "~~" else f"</{match[0][1:]}",
            "tag": f"</{match['tag']}>",
            "liquid": r"\{%-? *end(?:highlight|comment) *-?%\}",
        }[kind]
        close, end = self.next(closer, at) if closer else self.next_run(len(match[0]), at)
        is_inline = kind in ("role", "code", "struck")
        if close == end or (is_inline and close > self.next(_PARAGRAPH_END, at)[0]):
            return at
        if kind == "role":
            self.builder.add_formula((match.start(), end), (at, close), display=False)
        elif kind == "comment":
            self.builder.comment(match.start(), end, self.text[at:close])
        else:
            self.builder.hide(match.start(), end)
        return end

    def inline(self, match: re.Match[str]) -> int:
        at = match.end()
        limit = self.next(_PARAGRAPH_END, at)[0]
        inside = _INLINE.match(self.text, at, limit)
        close = inside.end() if inside else at
        if close == limit or self.text[close] != "$":
            return at if self.markdown else self.unclosed(match)
        if self.markdown and _is_money(self.text[at:close], self.text[close + 1 : close + 2]):
            return at
        return self.formula(match, close, close + 1, display=False)

    def display(self, match: re.Match[str]) -> int:
        at, name = match.end(), match["name"]
        closer = rf"\\end\s*\{{{re.escape(name)}\}}" if name else _CLOSERS[match[0]]
        close, end = self.next(closer, at)
        is_inline = match[0][-1] == "(" or name == "math"
        paragraph_end = self.next(_PARAGRAPH_END, at)
        if close == end or (
            close > paragraph_end[0] and self.runs_into_prose(paragraph_end[1], close)
        ):
            return self.unclosed(match)
        return self.formula(match, close, end, display=not is_inline)

    def runs_into_prose(self, start: int, close: int) -> bool:
        """After a blank line, a sentence shows that the closing delimiter was forgotten."""
        return bool(_SENTENCE.search(_TEXT.sub("", self.text[start : min(close, start + 2000)])))

    def unclosed(self, match: re.Match[str]) -> int:
        location = self.builder.source.locate(match.start())
        self.builder.warnings.append((location, f"{match[0]} is never closed"))
        return match.end()

    def formula(self, match: re.Match[str], close: int, end: int, display: bool) -> int:
        start = match.start()
        inner = (start, end) if match["name"] else (match.end(), close)
        named = _NAME.match(self.text, end, self.end) if display and self.markdown else None
        end = named.end() if named else end
        count = len(self.builder.formulas)
        self.builder.add_formula((start, end), inner, display, named and (named[1] or named[2]))
        is_added = len(self.builder.formulas) > count
        if self.markdown and is_added and "\n" in self.text[start:close]:
            self.unquote(self.builder.formulas[-1])
        return end

    def unquote(self, formula: Formula) -> None:
        """In a block quote, the `>` that starts each further line is no relation."""
        line_start = self.text.rfind("\n", 0, formula.start) + 1
        if quote := _QUOTE.match(self.text, line_start):
            marks = re.compile(rf"(?<=\n)(?:[ \t]*>){{1,{quote[0].count('>')}}}")
            formula.source.text = marks.sub(lambda mark: " " * len(mark[0]), formula.text)


def _is_money(inside: str, after: str) -> bool:
    """Whether two dollar signs are those of `$5 and $10`."""
    words = _TEXT.sub("", inside)
    if not inside.lstrip()[:1].isdigit() or re.search(r"\\[A-Za-z]|[\^_=<>]", inside):
        return bool(_SENTENCE.search(words))
    return after.isdigit() or bool(_WORD.search(words))
