"""Finds the formulas that have no delimiters.

A formula is a run of space-separated chunks, none of them a word, with at least one that only
mathematics would use. A line end counts as a space, so reflowing a paragraph changes nothing.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache
from unicodedata import normalize

from ..document import Formula
from ..passage import Span
from .builder import FILLER, Builder, overwritten

_TABLE = re.compile(r"^.*\n(?=.*\|)(?=.*--)[-|: ]++(?:\n(?=.*\|).*)*", re.MULTILINE)
_CHUNK = re.compile(r"(?:\\(?:text\w*|mbox|operatorname)\s*\{[^{}]{0,200}\}|[^\s—])++|—")
_NOT_WORDS = re.compile(
    r"\\(?:text\w*|mbox|math\w+|operatorname|begin|end|label|tag)\*?\s*\{[^{}]*\}|\\[A-Za-z]+"
    r"|(?<=[^\W_])(?<![A-Za-z]{2})_[A-Za-z]+|[_^]\{[^{}]*\}"
    r"|(?<![A-Za-z]{2})(?:log|exp|sqrt|sinh?|cosh?|tanh?|sup|inf|max|min|lim|Var|Cov|ln)(?![A-Za-z])"
)
_LETTERS = re.compile(r"[^\W\d_]+")
_SHORT_WORDS = frozenset(
    """am an as at be by do eg go he ie if in is it me my no of oh ok on or so to up us vs we al
    et cf eq pp de la le el en un du""".split()  # noqa: SIM905
)
_RELATIONS = "=<>≤≥≠≈≡∈∉⊂⊆∼≲≳⩽⩾≪≫∝⟺⟹⇔⇒"
_OPERATORS = "-+−–±×·⋅*/^|:→↦∪∩&"
_MACRO_RELATION = r"\\(?:[lg]eq?(?:slant)?|neq?|approx|in|sim|equiv|iff|implies)(?![A-Za-z])"
_RELATION = re.compile(f"[{_RELATIONS}]|{_MACRO_RELATION}")
_EVIDENCE = re.compile(
    rf"\\[A-Za-z]|[{_RELATIONS}√∑∏∫∞∂α-ωΑ-Ωϵϕϑ²³¹⁰-₉ℓ\u0302-\u0305\U0001d400-\U0001d7ffℝℕℤℙ]"
    r"|[\w)}][_^][\w({\\*−-]|(?<![^\W\d])[A-Za-z][(\[]\S|[\w)][/×·][\w(]|\w [+−×·] \w"
    r"|(?:log|ln|exp|sqrt)\("
)
_MARKUP = re.compile(r"\\(?:[a-z]*ref|cite\w*|new\w+|renew\w+|def|index|label|\w*section|item)\b")
_ABBREVIATION_OR_TAG = re.compile(r"\W*(?:[a-z]\.){2,}\W*|\W*</?[a-z].*>\W*|.*\w['’]s\W*")
_REFERENCE = re.compile(r"(?:[A-Z][a-z]+\.?|§)$")
_MARKER = re.compile(r"[-*+•>|]|#+|\d+[.)]")
_LONGEST_TAG = 80


@lru_cache(maxsize=4096)
def _is_word(chunk: str) -> bool:
    if chunk in _SHORT_WORDS or (chunk.isalpha() and len(chunk) > 6):
        return True
    if FILLER in chunk or "`" in chunk or chunk == "—" or _MARKUP.search(chunk):
        return True
    if len(chunk) < _LONGEST_TAG and _ABBREVIATION_OR_TAG.fullmatch(chunk):
        return True
    is_dense = bool(re.search(r"\\[A-Za-z]|[\^√]", chunk))
    for run in _LETTERS.findall(_NOT_WORDS.sub(" ", chunk)):
        latin = re.sub(r"[^A-Za-z]", "", normalize("NFD", run))
        foreign = any("\u0400" <= c < "\u1d00" or "\u2e80" <= c < "\U0001d400" for c in run)
        spelled = len(latin) > (4 if is_dense else 2) and (
            is_dense or re.search("[aeiouy]|^[A-Z]+$", latin)
        )
        if foreign or spelled or len(run) > 5 or (run.lower() in _SHORT_WORDS and not is_dense):
            return True
    return False


def _depth(text: str) -> int:
    return sum(map(text.count, "([{")) - sum(map(text.count, ")]}"))


def _is_operator(chunk: str) -> bool:
    return not chunk.strip(_RELATIONS + _OPERATORS + "!") or bool(
        re.fullmatch(_MACRO_RELATION, chunk)
    )


def find_formulas(builder: Builder) -> None:
    taken = [(formula.start, formula.end) for formula in builder.formulas]
    text = overwritten(builder.apply_hiding(), taken, FILLER)
    if "|" in text:  # a dash is a chunk of its own, so it keeps a table's cells apart
        text = _TABLE.sub(lambda table: table[0].replace("|", "—"), text)
    for run in _runs(text):
        start, end = _trimmed(text, *_without_stray_words(run))
        if _is_formula(text[start:end]):
            source, display = builder.source.part(start, end), _stands_alone(text, start, end)
            builder.formulas.append(Formula(source, start, end, display, delimited=False))


class _Run:
    """Chunks that follow one another, none of them a word."""

    def __init__(self, word_before: str) -> None:
        self.word_before = word_before
        self.chunks: list[re.Match[str]] = []
        self.depth = 0  # of the brackets that are open
        self.has_relation = False

    def add(self, chunk: re.Match[str]) -> None:
        self.chunks.append(chunk)
        self.depth += _depth(chunk[0])
        self.has_relation = self.has_relation or bool(_RELATION.search(chunk[0]))

    def next_run(self, chunk: re.Match[str], line_ends: int) -> _Run | None:
        """A new run, if this one ends before the chunk."""
        could_end = bool(self.chunks) and self.depth <= 0
        if line_ends > 1 or (could_end and _ends_formula(self.chunks[-1][0], chunk[0])):
            return _Run("")
        if (
            could_end
            and line_ends
            and self.has_relation
            and _starts_anew(self.chunks[-1][0], chunk)
        ):
            return _Run(self.word_before)
        return None


def _runs(text: str) -> Iterator[_Run]:
    run, last_end, in_list = _Run(""), 0, False
    for match in _CHUNK.finditer(text):
        chunk = match[0]
        line_ends = text.count("\n", last_end, match.start()) if last_end else 1
        last_end = match.end()
        if following := run.next_run(match, line_ends):
            if run.chunks:
                yield run
            run = following
        if line_ends:
            in_sentence = bool(run.chunks) or (chunk == "+" and run.word_before.isalpha())
            in_list = bool(_MARKER.fullmatch(chunk)) and (in_list or not in_sentence)
        is_marker = in_list and (line_ends or (chunk == "|" and run.depth <= 0))
        if is_marker or _is_word(chunk):
            if run.chunks:
                yield run
            run = _Run(chunk if _is_word(chunk) else "")
        else:
            run.add(match)
    if run.chunks:
        yield run


def _ends_formula(last: str, following: str) -> bool:
    if last.endswith(("\\,", "\\;", "\\right.", "\\left.", "...")):
        return False
    continues_list = (
        following.startswith(("\\q", "\\ldots", "\\dots", "…", "...")) or "dots" in last
    )
    return last.rstrip('*_”"').endswith((".", ";", "?")) or (
        last[-1] in ",:" and len(last) > 1 and not continues_list
    )


def _starts_anew(last: str, following: re.Match[str]) -> bool:
    """Whether a line holds a relation of its own, and neither line leads into the other."""
    line = following.string[following.start() : following.start() + 200].partition("\n")[0]
    signs = _RELATIONS + _OPERATORS
    joined = last[-1] in signs or (line[0] in signs and line[0] != "|")
    is_latex = "\\" in line or "\\" in last
    is_display = bool(_RELATION.search(line)) and not any(map(_is_word, line.split()))
    return is_display and not joined and not is_latex


def _without_stray_words(run: _Run) -> Span:
    """Leave out an article, the number in "Lemma 3", and a last "log" that is meant as a word."""
    texts = [chunk[0] for chunk in run.chunks]
    first, last = 0, len(texts) - 1
    if last and not _is_operator(texts[1]):
        is_article = texts[0] in ("a", "A", "I") and texts[1][0] not in "\\^_"
        is_number = texts[0].replace(".", "").isdigit() and texts[1][0] != "\\"
        if is_article or (is_number and _REFERENCE.match(run.word_before)):
            first = 1
    while last > first and (
        (texts[last] in ("a", "log", "max", "min") and not _is_operator(texts[last - 1]))
        or texts[last] in ("(", ":")
    ):
        last -= 1
    return run.chunks[first].start(), run.chunks[last].end()


def _is_formula(text: str) -> bool:
    if not _EVIDENCE.search(normalize("NFD", " ".join(text.split()))) or not re.search(r"\w", text):
        return False
    # An operator at either end had a word for its operand, so the rest is only a fragment.
    return not (re.match(r"[-+−–×·*/]\s", text) or text[-1] in "-+−–×·/")


def _stands_alone(text: str, start: int, end: int) -> bool:
    before, after = text[max(start - 8, 0) : start], text[end : end + 8]
    return bool(re.search(r"(?:^|\n) *$", before) and re.match(r"[.,;]? *(?:\n|$)", after))


def _trimmed(text: str, start: int, end: int) -> tuple[int, int]:
    """Leave out the sentence's own punctuation, emphasis and brackets."""
    depth = _depth(text[start:end])
    while start < end:
        first, last = text[start], text[end - 1]
        is_emphasis = (
            last in "*_" and text[end - 2] != "^" and (first in "*_" or text[end - 2] in "*.")
        )
        if (last in '.,;:?”"' and text[end - 2] != "\\") or last.isspace() or is_emphasis:
            end -= 1
        elif first in '*_“"' or first.isspace():
            start += 1
        elif depth < 0 and last in ")]":
            end, depth = end - 1, depth + 1
        elif depth > 0 and first in "([":
            start, depth = start + 1, depth - 1
        else:
            break
    return start, end
