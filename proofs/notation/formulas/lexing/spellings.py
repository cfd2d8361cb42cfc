"""Every fixed spelling that the tokenizer knows, and the token that it stands for."""

from ...vocabulary import FUNCTIONS as KNOWN


def _table(kind: str, rows: str) -> dict[str, tuple[str, str]]:
    """Each row holds a token's text, then its spellings."""
    cells = [row.split() for row in rows.replace(" ¦ ", "\n").strip().splitlines()]
    return {spelling: (kind or row[0], row[0]) for row in cells for spelling in row[1:]}


RELATIONS = _table(
    "relation",
    r"""
    eq = == ＝ ¦ define := ≔ ≜ ≝ \coloneqq \coloneq \triangleq \defeq \eqdef =: \eqqcolon
    lt < \lt ¦ gt > \gt ¦ ne \ne \neq ≠ ¦ approx \approx ≈ \simeq ≃ \approxeq ≅ \cong \doteq
    le <= \le \leq \leqslant \leqq ≤ ⩽ ≦ ¦ ge >= \ge \geq \geqslant \geqq ≥ ⩾ ≧
    not_le \nleq ≰ ¦ not_ge \ngeq ≱ ¦ not_lt \nless ≮ ¦ not_gt \ngtr ≯
    in \in ∈ ¦ not_in \notin ∉ ¦ subset \subset \subseteq ⊂ ⊆ ¦ superset \supset \supseteq ⊃ ⊇
    proper_subset \subsetneq ⊊ ¦ distributed_as \sim ∼ ¦ equivalent_to \equiv ≡
    tends_to \to \rightarrow \longrightarrow → ⟶ -> ¦ maps_to \mapsto \longmapsto ↦
    assigned \gets \leftarrow ← ¦ proportional_to \propto ∝ ¦ same_order \asymp ≍
    at_most_order \lesssim ≲ ¦ at_least_order \gtrsim ≳ ¦ much_less \ll ≪ ¦ much_greater \gg ≫
    precedes \preceq ⪯ ¦ succeeds \succeq ⪰ ¦ strictly_precedes \prec ≺
    strictly_succeeds \succ ≻ ¦ perpendicular \perp ⊥ ⟂ ¦ not_divides \nmid ∤
    """,
)
CONNECTIVES = _table(
    "connective",
    r"""
    implies \implies \Rightarrow \Longrightarrow ⇒ ⟹ => ==> ¦ so \therefore ∴
    iff \iff \Leftrightarrow \Longleftrightarrow ⇔ ⟺ <=> ¦ if \impliedby \Leftarrow ⇐ ⟸
    and \land ¦ or \lor ¦ forall \forall ∀ ¦ exists \exists ∃
    """,
)
PHRASES = {
    "and": "and", "or": "or", "implies": "implies", "iff": "iff", "if and only if": "iff",
    "otherwise": "otherwise", "else": "otherwise", "elsewhere": "otherwise", "o.w": "otherwise",
    **dict.fromkeys(("if", "for", "when", "whenever", "where", "with", "provided", "as"), "if"),
    **dict.fromkeys(("for all", "for every", "for any", "for each"), "forall"),
    **dict.fromkeys(("for some", "there exists", "there is"), "exists"),
    **dict.fromkeys(("so", "hence", "thus", "then", "therefore", "i.e", "so that"), "so"),
    **dict.fromkeys(("such that", "s.t", "subject to"), "such_that"),
}  # fmt: skip
PUNCTUATION = _table(
    "",
    r"""
    + + ¦ - - − – ¦ * * ∗ \ast \cdot \cdotp \times × · ⋅ ∙ • ¦ / / ∕ ⁄ ÷ \div \slash
    ^ ^ ** ¦ _ _ \_ ¦ ! ! ¦ ' ' ′ ’ \prime ¦ , , ¦ ; ; ¦ : : \colon ¦ . . ¦ % \% ¦ & &
    ( ( \lparen ¦ ) ) \rparen ¦ [ [ \lbrack ¦ ] ] \rbrack ¦ { { ¦ } }
    \{ \{ \lbrace ¦ \} \} \rbrace ¦ ⌊ ⌊ \lfloor ¦ ⌋ ⌋ \rfloor ¦ ⌈ ⌈ \lceil ¦ ⌉ ⌉ \rceil
    ⟨ ⟨ \langle ¦ ⟩ ⟩ \rangle ¦ | | \vert \mid ∣ ¦ ‖ ‖ ∥ \| \Vert \parallel
    <| \lvert ¦ |> \rvert ¦ <‖ \lVert ¦ ‖> \rVert
    dots \dots \ldots \cdots \dotsc \dotsb \dotsm \vdots \ddots … ⋯ ... ¦ gap \quad \qquad
    row \\ \cr \newline ¦ infinity \infty ∞ ¦ empty \emptyset \varnothing ∅
    frac \frac \dfrac \tfrac \cfrac \nicefrac \sfrac ¦ binom \binom \dbinom \tbinom
    over \over ¦ choose \choose ¦ sqrt \sqrt ¦ partial \partial ∂ ¦ nabla \nabla ∇
    not \not ¦ negation \neg \lnot ¬
    """,
)
MARKS = _table("mark", r"star \star ⋆ ¦ transpose \top \intercal ⊤ ¦ dagger \dagger † ¦ degree °")
# Operations that the kernel does not interpret, at the levels of + and of *.
ADDITIVE = _table(
    "additive",
    r"""
    plus_minus \pm ± ¦ minus_plus \mp ∓ ¦ union \cup ∪ ¦ without \setminus \backslash ∖
    direct_sum \oplus ⊕ ¦ join \vee ∨
    """,
)
MULTIPLICATIVE = _table(
    "multiplicative",
    r"""
    intersection \cap ∩ ¦ compose \circ ∘ ¦ tensor \otimes ⊗ ¦ hadamard \odot ⊙
    modulo \bmod ¦ meet \wedge ∧
    """,
)
BIG = _table(
    "big",
    r"""
    sum \sum ∑ ¦ product \prod ∏ ¦ integral \int ∫ ¦ union \bigcup ⋃ ¦ intersection \bigcap ⋂
    """,
)
# These are written with or without a backslash, or in \operatorname.
FUNCTIONS = {
    **{name: name for name in KNOWN if name not in ("gamma", "factorial", "ceiling")},
    **{name: name for name in ("sec", "csc", "cot", "coth", "lg", "abs")},
    **{name: name for name in ("det", "gcd", "dim", "deg", "ker", "arg")},
    "ln": "log", "arctan": "atan", "arcsin": "asin", "arccos": "acos",
    "ceil": "ceiling",
}  # fmt: skip
EXTREMA = ("max", "min", "sup", "inf", "lim", "limsup", "liminf", "argmax", "argmin")
OPERATOR_WORDS = {
    "Pr": "P", "Prob": "P", "Var": "Var", "var": "Var", "Cov": "Cov", "cov": "Cov", "KL": "KL",
    "TV": "TV", "Corr": "Corr",
}  # fmt: skip

SPELLINGS = {
    **RELATIONS, **CONNECTIVES, **PUNCTUATION, **MARKS, **ADDITIVE, **MULTIPLICATIVE, **BIG,
    "√": ("function", "sqrt"), "∛": ("function", "cbrt"), "∆": ("letter", "Delta"),
    # Customary macros, which are mostly defined in some other file.
    r"\E": ("letter", "E"), r"\P": ("letter", "P"), r"\R": ("letter", "bb_R"),
    r"\N": ("letter", "bb_N"),
}  # fmt: skip

# The sets below hold macro names without their backslash.
IGNORED = frozenset(
    r""", ; : ! > / $ displaystyle textstyle scriptstyle scriptscriptstyle limits nolimits
    nonumber notag enspace thinspace medspace thickspace negthinspace space qedhere qed square
    blacksquare Box allowbreak nobreak mathop mathrel mathbin mathord mathopen mathclose strut
    mathstrut small footnotesize scriptsize tiny large Large normalsize hfill displaybreak
    ensuremath smash mathclap mathllap mathrlap substack shoveleft shoveright protect xspace
    relax""".split()  # noqa: SIM905
)
WITH_IGNORED_ARGUMENT = frozenset(
    """label tag hspace vspace phantom hphantom vphantom color textcolor colorbox mspace
    footnote index""".split()  # noqa: SIM905
)
ANNOTATED = ("overset", "underset", "stackrel")
FRAMES = ("boxed", "underbrace", "overbrace", "lefteqn")
UPRIGHT = frozenset(
    """text textrm textit textbf textsf texttt textsc textnormal textup mbox hbox emph mathrm
    mathit mathsf mathtt mathnormal operatorname rm it sf tt""".split()  # noqa: SIM905
)
ALIGNMENTS = frozenset(
    """align aligned alignat alignedat flalign split eqnarray equation gather gathered multline
    multlined displaymath math dmath IEEEeqnarray subequations array""".split()  # noqa: SIM905
)
