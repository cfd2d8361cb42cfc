"""Times `scan`, as ratios within one run: python benchmarks/scan_timing.py [DOCUMENT ...]

With no document it writes a paper of 30 pages, and books four and sixteen times as long. Each page
has its own constants, so that no cache helps. Each time is that of a whole process.
"""

from __future__ import annotations

import sys
from pathlib import Path
from string import Template
from tempfile import TemporaryDirectory

from processes import in_imports

PAGES, REPEATS, CHARACTERS_A_PAGE = 30, 3, 3_000
PROSE = "The argument goes on in words for a while, as it does on most pages of a paper. "
# A real document may have a wrong step, so exit 1 is no failure here.
SCAN = "import sys, proofs.cli; sys.exit(proofs.cli.main(['scan', sys.argv[1]]) == 2)"
PAGE = Template(
    r"""
\section{Part @a}
\begin{theorem} Let $0 < \epsilon \le 1/@a$, and let $n \ge @a$ be an integer. Then
\[ P(|S_n - n\mu| > n\epsilon) \le 2\exp(-n\epsilon^2/@b). \]
\end{theorem}
\begin{proof} Set $L = \log(@a/\epsilon)$ and $N = @b L/\epsilon^2$. @prose
\begin{align*}
  N\epsilon^2 + @a L &= @b L + @a L \\ &= @c L \\ &\le @c L + n .
\end{align*}
We use $\log(1 + @a\epsilon) \le @a\epsilon$, and that $f(S_n) \ge f(\mu) + f'(\mu)(S_n - \mu)$.
@prose The sum of squares is
\[ Q = \sum_{i=1}^n (x_i - @a\mu)^2 = \sum_{i=1}^n x_i^2 - 2 \cdot @a\mu\sum_{i=1}^n x_i
   + n(@a\mu)^2 , \]
and its rate is $R = O(\sqrt{L/n})$. Differentiating,
$\frac{d}{dt} e^{-@a t^2} = -2 \cdot @a t e^{-@a t^2}$. @prose
\end{proof}
\begin{example} Of $@b$ trials $@a$ succeed, a share of $@a/@b = @share$. The mean is
$E[X] = @a p + @b (1 - p) = @b - 7p$, and $P(A \cup B) \le P(A) + P(B)$. @prose
\end{example}
""".replace("$", "$$").replace("@", "$")
)


def write(path: Path, pages: int) -> Path:
    prose = PROSE * ((CHARACTERS_A_PAGE - len(PAGE.template)) // (4 * len(PROSE)) + 1)
    body = "".join(
        PAGE.substitute(a=a, b=a + 7, c=2 * a + 7, share=f"{a / (a + 7):.3f}", prose=prose)
        for a in range(2, pages + 2)
    )
    path.write_text(f"\\begin{{document}}{body}\\end{{document}}", encoding="utf-8")
    return path


def report(path: Path, repeats: int) -> None:
    ratio, megabytes = in_imports(("-c", SCAN, str(path)), repeats)
    size = path.stat().st_size // 1000
    print(f"{path.name}, {size} kB: {ratio:.1f} times `import sympy`, {megabytes:.0f} MB")


def main(files: list[str]) -> None:
    for file in files:
        report(Path(file), REPEATS)
    with TemporaryDirectory() as folder:
        for times in () if files else (1, 4, 16):
            path = write(Path(folder, f"{times * PAGES}-pages.tex"), times * PAGES)
            report(path, REPEATS if times == 1 else 1)


if __name__ == "__main__":
    main(sys.argv[1:])
