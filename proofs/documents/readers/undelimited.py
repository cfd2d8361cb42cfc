"""Finds formulas and headings in text that has no markup for them.

A formula is a run of space-separated chunks, none of them a word, with at least one that only
mathematics would use. A line end counts as a space, so reflowing a paragraph changes nothing.
"""

from __future__ import annotations

import re
from unicodedata import normalize

from ..document import Findings, Formula, overwritten

_FILLER = "\ue000"  # stands over delimited formulas, and counts as a word
_TABLE = re.compile(r"^.*\n(?=.*\|)(?=.*--)[-|: ]++(?:\n(?=.*\|).*)*", re.MULTILINE)
_CHUNK = re.compile(r"(?:\\(?:text\w*|mbox|operatorname)\s*\{[^{}]{0,200}\}|[^\s—])+|—")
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
_ENDS_SENTENCE = (".", "?", "!", ":", "$", "\\]", "\\)", _FILLER)
_SHORT_LINE = 80


def _is_word(chunk: str) -> bool:
    if chunk in _SHORT_WORDS or (chunk.isalpha() and len(chunk) > 6):
        return True
    if _FILLER in chunk or "`" in chunk or chunk == "—" or _MARKUP.search(chunk):
        return True
    if len(chunk) < _SHORT_LINE and _ABBREVIATION_OR_TAG.fullmatch(chunk):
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


def find_formulas(findings: Findings) -> None:
    taken = [(formula.start, formula.end) for formula in findings.formulas]
    text = overwritten(findings.apply_hiding(), taken, _FILLER)
    # A dash is a chunk of its own, so it keeps a table's cells apart.
    text = _TABLE.sub(lambda table: table[0].replace("|", "—"), text) if "|" in text else text
    run: list[re.Match[str]] = []
    depth = last_end = 0
    before, in_list, related = "", False, False
    is_word: dict[str, bool] = {}

    def close() -> None:
        nonlocal depth, related
        if run:
            _add(findings, text, run, before)
        run.clear()
        depth, related = 0, False

    for match in _CHUNK.finditer(text):
        chunk = match[0]
        breaks = text.count("\n", last_end, match.start()) if last_end else 1
        last_end = match.end()
        if breaks > 1 or (run and depth <= 0 and _ends_formula(run[-1][0], chunk)):
            close()
            before = ""
        elif breaks and related and depth <= 0 and _starts_anew(text, run[-1][0], match):
            close()
        if breaks:
            in_sentence = bool(run) or (chunk == "+" and before.isalpha())
            in_list = bool(_MARKER.fullmatch(chunk)) and (in_list or not in_sentence)
        if chunk not in is_word:
            is_word[chunk] = _is_word(chunk)
        if is_word[chunk] or (breaks and in_list) or (chunk == "|" and depth <= 0 and in_list):
            close()
            before = chunk if is_word[chunk] else ""
        else:
            run.append(match)
            depth += _depth(chunk)
            related = related or bool(_RELATION.search(chunk))
    close()


def _ends_formula(last: str, following: str) -> bool:
    if last.endswith(("\\,", "\\;", "\\right.", "\\left.", "...")):
        return False
    continues_list = (
        following.startswith(("\\q", "\\ldots", "\\dots", "…", "...")) or "dots" in last
    )
    return last.rstrip('*_”"').endswith((".", ";", "?")) or (
        last[-1] in ",:" and len(last) > 1 and not continues_list
    )


def _starts_anew(text: str, last: str, following: re.Match[str]) -> bool:
    """Whether a line holds a relation of its own, and neither line leads into the other."""
    line = text[following.start() : following.start() + 200].partition("\n")[0]
    joined = last[-1] in _RELATIONS + _OPERATORS or line[0] in _RELATIONS + _OPERATORS.replace(
        "|", ""
    )
    is_latex = "\\" in line or "\\" in last
    is_display = bool(_RELATION.search(line)) and not any(map(_is_word, line.split()))
    return is_display and not joined and not is_latex


def _add(findings: Findings, text: str, run: list[re.Match[str]], before: str) -> None:
    if len(run) > 1 and not _is_operator(run[1][0]):
        is_article = run[0][0] in ("a", "A", "I") and run[1][0][0] not in "\\^_"
        if is_article or (
            _REFERENCE.match(before)
            and run[0][0].replace(".", "").isdigit()
            and run[1][0][0] != "\\"
        ):
            run = run[1:]
    while len(run) > 1 and (
        (run[-1][0] in ("a", "log", "max", "min") and not _is_operator(run[-2][0]))
        or run[-1][0] in ("(", ":")
    ):
        run = run[:-1]
    start, end = _trimmed(text, run[0].start(), run[-1].end())
    found = text[start:end]
    if not _EVIDENCE.search(normalize("NFD", " ".join(found.split()))) or not re.search(
        r"\w", found
    ):
        return
    # An operator at either end had a word for its operand, so the rest is only a fragment.
    if re.match(r"[-+−–×·*/]\s", found) or found[-1] in "-+−–×·/":
        return
    line_start, line_end = text[max(start - 8, 0) : start], text[end : end + 8]
    alone = re.search(r"(?:^|\n) *$", line_start) and re.match(r"[.,;]? *(?:\n|$)", line_end)
    findings.formulas.append(
        Formula(findings.source.part(start, end), start, end, bool(alone), False)
    )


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


def find_headings(findings: Findings) -> None:
    """Short lines that start a block and end without punctuation."""
    displays = [(f.start, f.end) for f in findings.formulas if f.display or not f.delimited]
    source = findings.apply_hiding()
    lines = [m for m in re.finditer(r"[^\n]*\n?", overwritten(source, displays, _FILLER)) if m[0]]
    at_boundary = True
    for place, match in enumerate(lines):
        line = match[0].strip()
        following = "".join(other[0] for other in lines[place + 1 : place + 3]).lstrip()
        is_heading = (
            at_boundary
            and 0 < len(line) <= _SHORT_LINE
            and line[0].isalpha()
            and not line.endswith((".", ",", ":", ";"))
            and _FILLER not in line
            and not re.search(r"[.?!] ", line)
            and not ((following[:1].islower() or line[0].islower()) and len(line.split()) > 3)
            and not following.startswith((_FILLER, "$"))
            and following != ""
        )
        if is_heading:
            findings.add_heading(line, 0, match.start(), match.start() + len(match[0].rstrip()))
        at_boundary = is_heading or not line or line.endswith(_ENDS_SENTENCE)
