"""One name for all spellings of a symbol: accents and font, the letter, then its subscripts."""

import re
import unicodedata

GREEK = frozenset(
    """alpha beta gamma delta epsilon zeta eta theta iota kappa lam mu nu xi pi rho sigma tau
    upsilon phi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega
    ell hbar aleph""".split()  # noqa: SIM905
)
ALIASES = {
    "varepsilon": "epsilon", "eps": "epsilon", "lambda": "lam", "lamda": "lam", "Lamda": "Lambda",
    "varphi": "phi", "vartheta": "theta", "varrho": "rho", "varsigma": "sigma",
    "varkappa": "kappa", "varGamma": "Gamma", "varDelta": "Delta", "varPhi": "Phi",
}  # fmt: skip
ACCENTS = {
    "hat": "hat", "widehat": "hat", "bar": "bar", "overline": "bar", "tilde": "tilde",
    "widetilde": "tilde", "underline": "underline", "vec": "vec", "dot": "dot", "ddot": "ddot",
    "check": "check", "breve": "breve",
}  # fmt: skip
COMBINING = {
    "\u0302": "hat", "\u0304": "bar", "\u0305": "bar", "\u0303": "tilde", "\u0332": "underline",
    "\u20d7": "vec", "\u0307": "dot", "\u0308": "ddot", "\u030c": "check", "\u0306": "breve",
}  # fmt: skip
FONTS = {
    "mathcal": "cal", "mathscr": "cal", "cal": "cal", "mathbb": "bb", "mathds": "bb",
    "mathbbm": "bb", "Bbb": "bb", "mathbf": "bf", "boldsymbol": "bf", "bm": "bf", "pmb": "bf",
    "bf": "bf", "symbf": "bf", "mathfrak": "frak",
}  # fmt: skip
_UNICODE_FONTS = {"DOUBLE-STRUCK": "bb", "SCRIPT": "cal", "FRAKTUR": "frak", "BOLD": "bf"}
# Letters whose font does not change what they stand for.
_PLAIN = {
    "bb_P": "P", "bb_E": "E", "bf_P": "P", "bf_E": "E", "cal_O": "O", "bb_V": "Var",
    "bb_1": "one", "bf_1": "one", "bb_I": "one", "cal_l": "ell",
}  # fmt: skip


def greek(word: str) -> str | None:
    name = ALIASES.get(word, word)
    return name if name in GREEK else None


def in_font(font: str, name: str) -> str:
    styled = f"{font}_{name}" if font else name
    return _PLAIN.get(styled, styled)


def unicode_letter(character: str) -> str | None:
    """The name of a Latin or Greek letter, in any of Unicode's mathematical alphabets."""
    base = unicodedata.normalize("NFKC", character)
    if len(base) != 1:
        return None
    words = unicodedata.name(base, "").split()
    if base.isascii() and base.isalnum():
        name: str | None = base
    elif words[:1] == ["GREEK"]:
        name = greek(words[-1].title() if "CAPITAL" in words else words[-1].lower())
    else:
        return None
    style = unicodedata.name(character).split()
    font = next((font for word, font in _UNICODE_FONTS.items() if word in style), "")
    return name and in_font(font, name)


def canonical(declared: str) -> str:
    r"""The parser's name for a user's symbol: `eps`, `ε` and `\varepsilon` are all `epsilon`."""
    text = unicodedata.normalize("NFD", declared).replace("'", "_prime").replace("*", "_star")
    parts = []
    for part in re.findall(r"[A-Za-z0-9]+|[^\s\\{}_^,]", text):
        numbered = re.fullmatch(r"([A-Za-z]+)(\d+)", part)
        for word in numbered.groups() if numbered else [part]:
            if word not in ("text", "mathrm", "rm"):
                known = ACCENTS.get(word) or FONTS.get(word) or COMBINING.get(word)
                letter = unicode_letter(word) if len(word) == 1 else greek(word)
                parts.append(known or letter or word)
    accents = [part for part in parts if part in ACCENTS]
    return "_".join(accents + [part for part in parts if part not in ACCENTS])


def stem_of(name: str) -> str:
    """A canonical name without its accents, font and subscripts."""
    parts = (part for part in name.split("_") if part not in ACCENTS and part not in FONTS.values())
    return next(parts, name)


def is_index(subscript: str) -> bool:
    """Whether a subscript can pick an element: a number or a letter, rather than a word."""
    stem = stem_of(subscript)
    return len(stem) == 1 or stem.isdigit() or stem in GREEK
