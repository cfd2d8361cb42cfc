"""Turns LaTeX and Unicode into tokens that keep their place in the text."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Container

from ...braces import closing_braces
from .. import names
from ..errors import FormulaError
from . import spellings as known

_LEXEME = re.compile(
    r"(?P<wide>(?:(?:~|\\[ ;])\s*){3,})"
    r"|\s+|\\(?:begin|end)\s*\{\w+\*?\}|\\[A-Za-z]+|\\\\(?:\[[-\d.]+ ?[a-z]{2}\])?|\\.|[A-Za-z]+"
    r"|\{,\}|\{\s*\\(?:rm|bf|cal|it|sf|tt)(?![A-Za-z])|<=>|==>|[<>=:]=|=[>:]|->|\*\*|\.\.\.|.",
    re.DOTALL,
)
_ARGUMENT = re.compile(r"\*?\s*(\\[A-Za-z]+|\S)")
_SIZE = re.compile(r"m?left|m?right|middle|[Bb]igg?[lrm]?")
_NUMERAL = re.compile(r"[\s\\$]*[-−]?\.?\d[\d,.{}\s\\%]*")
_SCRIPT_WORD = re.compile(r"(?:[A-Za-z]{2,}|\d{2,})(?![\w])")
_MARKED_NAME = re.compile(r"([A-Za-z]\w*)#")  # `#n#`, as some preprocessors have it
_IN_SUBSCRIPT = re.compile(r"_(?:\{[^{}]*)?$")
_INVISIBLE = "~\u200b\u2060\u2061\u2062\ufeff□∎"
_LONGEST_NAME = 20
_LONGEST_PRODUCT = 4  # a longer run of undeclared letters is a word


class Token:
    """`partner` is the index of the bracket that closes this one, once `brackets.pair` has run."""

    __slots__ = ("end", "kind", "partner", "start", "text")

    def __init__(self, kind: str, text: str, start: int, end: int) -> None:
        self.kind, self.text, self.start, self.end, self.partner = kind, text, start, end, 0


def tokenize(text: str, declared: Container[str] = (), plain: bool = False) -> list[Token]:
    """In `plain` text braces show, and a subscript runs to the end of its word."""
    tokenizer = _Tokenizer(text, declared, plain)
    tokenizer.scan(0, len(text))
    return tokenizer.tokens


class _Tokenizer:
    def __init__(self, text: str, declared: Container[str], plain: bool) -> None:
        self.text, self.declared, self.plain = text, declared, plain
        self.tokens: list[Token] = []
        self.font = ""
        self.start = self.at = 0
        self.closing = closing_braces(text)

    def emit(self, kind: str, text: str = "") -> None:
        self.tokens.append(Token(kind, text or kind, self.start, self.at))

    def scan(self, start: int, end: int) -> None:
        self.at = start
        while match := _LEXEME.match(self.text, self.at, end):
            self.start, self.at = match.span()
            self.lexeme("\\quad" if match["wide"] else match[0])

    def group(self, start: int, end: int, kinds: tuple[str, str] = ("{", "}")) -> None:
        resume = self.at
        self.emit(kinds[0])
        self.scan(start, end)
        self.start, self.at = end, resume
        self.emit(kinds[1])

    def argument(self) -> tuple[int, int]:
        """Take a macro's argument, and return the span inside its braces."""
        match = _ARGUMENT.match(self.text, self.at)
        if not match or (match[1] == "{" and match.start(1) not in self.closing):
            raise FormulaError("a macro lacks its argument, or a brace is unbalanced", self.start)
        if match[1] != "{":
            self.at = match.end()
            return match.span(1)
        self.at = self.closing[match.start(1)] + 1
        return match.end(), self.at - 1

    def lexeme(self, text: str) -> None:
        if text.isspace() or text in _INVISIBLE:
            return
        if text in ("^", "_") and self.text.startswith("{}", self.at):  # a macro's unused script
            self.at += 2
        elif text == "_":
            self.subscript()
        elif text in known.SPELLINGS:
            self.emit(*known.SPELLINGS[text])
        elif text[0] == "\\":
            self.macro(text[1:])
        elif text.isascii() and text.isdigit():
            self.emit("digit", text)
        elif text.isascii() and text.isalpha():
            self.letters(text)
        elif text == "{,}":
            self.emit("{,}")
        elif text[0] == "{" and self.start in self.closing:
            inside, self.at = self.at, self.closing[self.start] + 1
            self.styled(text.rpartition("\\")[2], inside, self.at - 1)
        elif text == "%":
            self.percent_or_comment()
        elif text == "#" and (name := _MARKED_NAME.match(self.text, self.at)):
            self.at = name.end()
            self.phrase(name[1])
        elif text == "#" and self.text[self.at : self.at + 1].isalnum():
            self.at += 1
            self.emit("letter", self.text[self.start : self.at])
        else:
            self.character(text[0])

    def percent_or_comment(self) -> None:
        after_digit = self.text[self.start - 1 : self.start].isdigit()
        if self.plain or (after_digit and not self.text[self.at : self.at + 1].isalpha()):
            self.emit("%")
        else:
            line_end = self.text.find("\n", self.at)
            self.at = len(self.text) if line_end < 0 else line_end

    def subscript(self) -> None:
        base = self.tokens[-1].text if self.tokens else ""
        self.emit("_")
        word = _SCRIPT_WORD.match(self.text, self.at)
        if word and (
            f"{base}_{word[0]}" in self.declared
            or (self.plain and f"{base}_{word[0][0]}" not in self.declared)
        ):
            self.start, self.at = word.span()
            self.group(*word.span())

    def named(self, word: str) -> bool:
        """Emit the function or operator of this name, if there is one."""
        if word in known.FUNCTIONS:
            self.emit("function", known.FUNCTIONS[word])
        elif word in known.EXTREMA:
            if self.tokens and self.tokens[-1].text == "arg":
                self.start, word = self.tokens.pop().start, "arg" + word
            self.emit("big", word)
        elif word in known.OPERATOR_WORDS:
            self.emit("letter", known.OPERATOR_WORDS[word])
        else:
            return False
        return True

    def letters(self, run: str) -> None:
        if len(run) == 1:
            self.emit("letter", names.in_font(self.font, run))
            return
        is_product = all(letter in self.declared for letter in run)
        is_script = bool(self.tokens) and self.tokens[-1].kind in ("_", "^") and not self.plain
        greek = names.greek(run)
        if not is_script:
            if (greek or run) in self.declared or (
                greek and not is_product and (len(run) > 2 or (self.plain and run == "pi"))
            ):
                self.emit("letter", greek or run)
                return
            if not is_product and self.named(run):
                return
            if self.plain and run in ("and", "or", "if", "for", "mod") and not is_product:
                self.emit(*(("connective", known.PHRASES[run]) if run != "mod" else ("mod", run)))
                return
        inner = self.declared_within(run) if not (is_script or is_product) else None
        if inner:
            self.at = self.start + (inner[0] or inner[1])
            self.letters(self.text[self.start : self.at])
            return
        tail = next((f for f in ("log", "exp", "sqrt", "sin", "cos", "ln") if run.endswith(f)), "")
        if is_script or (tail and not is_product):
            self.at = self.start + (1 if is_script else len(run) - len(tail))
            self.letters(self.text[self.start : self.at])
        elif len(run) > _LONGEST_PRODUCT and not is_product:
            self.emit("word", run)
        else:
            for place, letter in enumerate(run, self.start):
                name = names.in_font(self.font, letter)
                self.tokens.append(Token("letter", name, place, place + 1))

    def declared_within(self, run: str) -> tuple[int, int] | None:
        """The span of a declared name of several letters, as `SE` is in `zSE`."""
        if len(run) > _LONGEST_NAME:
            return None
        lengths = range(len(run) - 1, 1, -1)
        spans = ((at, at + size) for size in lengths for at in range(len(run) - size + 1))
        return next((span for span in spans if run[slice(*span)] in self.declared), None)

    def macro(self, name: str) -> None:
        if name in known.IGNORED or name.isspace():
            return
        if name == "bullet" and _IN_SUBSCRIPT.search(
            self.text, max(self.start - 40, 0), self.start
        ):
            self.emit("letter", name)  # the index that was averaged over
        elif greek := names.greek(name):
            self.emit("letter", names.in_font(self.font, greek))
        elif name in names.ACCENTS:
            self.emit("accent", names.ACCENTS[name])
        elif name in names.FONTS or name in known.UPRIGHT:
            self.styled(name, *self.argument())
        elif _SIZE.fullmatch(name):
            self.sized(name)
        elif name in known.WITH_IGNORED_ARGUMENT:
            self.argument()
        elif name in known.ANNOTATED:
            self.annotated(name)
        elif name in known.FRAMES:
            self.framed(name)
        elif name in ("intertext", "shortintertext"):
            self.argument()
            self.emit("row")
        elif name.endswith("}") and len(name) > 1:
            self.environment(name)
        elif name.startswith("\\"):
            self.emit("row")
        elif name in ("pmod", "mod"):
            self.emit("mod")
        elif not self.named(name):
            self.emit("unknown", "\\" + name)

    def sized(self, size: str) -> None:
        """A sized bar may say whether it opens or closes; other delimiters need no help."""
        start, end = self.argument()
        delimiter = self.text[start:end]
        if delimiter == "\\":
            self.at += 1
            delimiter = self.text[start : self.at]
        side = {"left": "l", "right": "r"}.get(size.removeprefix("m"), size[-1])
        kind = known.SPELLINGS.get({"<": "⟨", ">": "⟩"}.get(delimiter, delimiter), ("", ""))[0]
        if kind in ("|", "‖") and side in "lr":
            self.emit("<" + kind if side == "l" else kind + ">")
        elif kind != ".":
            self.emit(kind or "unknown", delimiter)

    def annotated(self, name: str) -> None:
        note, body = self.argument(), self.argument()
        resume, defines = self.at, "def" in self.text[slice(*note)]
        self.scan(*body)
        self.at = resume
        last = self.tokens[-1] if self.tokens else None
        if last and last.kind == "big" and name == "underset":
            self.emit("_")
            self.group(*note)
        elif last and last.text == "eq" and defines:
            last.text = "define"
        elif last and last.text == "eq" and self.text[slice(*note)].strip() in ("?", "d", "D"):
            last.text = "equal_in_some_sense"
        elif not last or last.kind not in ("relation", "connective"):
            self.emit("unknown", "\\" + name)

    def framed(self, name: str) -> None:
        self.group(*self.argument(), kinds=("⟦", "⟧"))
        script = _ARGUMENT.match(self.text, self.at)
        if script and script[1] == {"underbrace": "_", "overbrace": "^"}.get(name):
            self.at = script.end()
            if self.text[slice(*self.argument())].lstrip("\\") in known.UPRIGHT:
                self.argument()

    def environment(self, macro: str) -> None:
        name = macro.partition("{")[2].rstrip("*}")
        begins = macro.startswith("begin")
        if begins and name in ("array", "alignat", "alignedat", "IEEEeqnarray"):
            self.argument()
        if name in ("cases", "dcases"):
            name = "cases"
        elif name in known.ALIGNMENTS and name != "array":
            return
        self.emit("begin" if begins else "end", name)

    def styled(self, style: str, start: int, end: int) -> None:
        content = self.text[start:end]
        if style not in names.FONTS:
            self.upright(style, start, end)
        elif content.strip() == "1":
            self.emit("letter", "one")
        elif not self.named(content):
            outer, self.font = self.font, names.FONTS[style]
            self.group(start, end)
            self.font = outer

    def upright(self, style: str, start: int, end: int) -> None:
        content, resume = self.text[start:end], self.at
        is_text = not style.startswith(("math", "operator")) and len(style) > 2
        if _NUMERAL.fullmatch(content):
            self.group(start, end)
        elif is_text and "$" in content.replace("\\$", ""):
            for place, part in enumerate(content.split("$")):
                self.start, self.at = start, start + len(part)
                if place % 2:
                    self.scan(start, self.at)
                else:
                    self.phrase(part)
                start += len(part) + 1
            self.at = resume
        elif is_text or re.fullmatch(r"(?:[A-Za-z~\s.-]|\\[ ,;])*", content):
            self.phrase(content)
        else:
            self.group(start, end)

    def phrase(self, content: str) -> None:
        spaced = " ".join(re.sub(r"\\[ ,;]|~", " ", content).split())
        words = spaced.strip(" ,.;:")
        if spaced.startswith((",", ";")) or (spaced and not words):
            self.emit(",")
        if words.lower() in known.PHRASES:
            self.emit("connective", known.PHRASES[words.lower()])
        elif len(words) == 1 and words.isalpha():
            self.emit("letter", names.unicode_letter(words) or words)
        elif words and not self.named(words.replace("arg m", "argm")):
            kind = "word" if words.isalnum() else "phrase"
            for sign, name in (("+", "plus"), ("<", "below"), (">", "above"), ("=", "is")):
                words = words.replace(sign, f" {name} ")
            self.emit(kind, "_".join(re.findall(r"[^\W_]+", words)) or "text")

    def character(self, character: str) -> None:
        tag, _, _ = unicodedata.decomposition(character).partition(" ")
        parts = unicodedata.normalize("NFD", character)
        last = self.tokens[-1] if self.tokens else None
        if tag in ("<super>", "<sub>"):
            self.script(tag, unicodedata.normalize("NFKC", character))
        elif tag == "<fraction>":
            self.emit("fraction", unicodedata.normalize("NFKC", character))
        elif character in names.COMBINING and last and last.kind == "letter":
            last.end = self.at
            self.tokens.insert(-1, Token("accent", names.COMBINING[character], last.start, self.at))
        elif character == "\u0338" and last and last.kind == "relation":
            self.tokens.insert(-1, Token("not", "not", last.start, self.at))
        elif len(parts) > 1:
            for part in parts:
                self.character(part)
        elif name := names.unicode_letter(character):
            self.emit("letter", names.in_font(self.font, name))
        else:
            self.emit("unknown", character)

    def script(self, tag: str, character: str) -> None:
        """Neighbouring raised or lowered characters make one script."""
        last = self.tokens[-1] if self.tokens else None
        if last and last.text == tag and last.end == self.start:
            self.tokens.pop()
        else:
            self.emit("^" if tag == "<super>" else "_")
            self.emit("{")
        self.lexeme(character)
        self.emit("}", tag)
