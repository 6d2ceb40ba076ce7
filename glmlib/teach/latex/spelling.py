"""The many ways to type one thing in LaTeX, and the ways that print something else."""

import re

from glmlib.teach.language import gettext
from glmlib.teach.latex.refusal import Refused

ACCENTS = ["tilde", "widetilde", "hat", "widehat", "bar", "overline", "vec", "dot", "ddot"]
FONTS = ["mathcal", "mathbb", "mathbf", "mathsf", "mathit", "mathscr", "boldsymbol", "bm"]
# How many arguments each command takes.
ARGUMENTS = {
    **{f"\\{name}": 1 for name in ACCENTS + FONTS},
    **{f"\\{name}": 1 for name in ["sqrt", "underbrace", "overbrace", "boxed", "substack"]},
    **{f"\\{name}": 2 for name in ["frac", "binom", "underset", "overset", "stackrel"]},
    "_": 1,
    "^": 1,
}
FUNCTIONS = "ln|log|exp|sin|cos|tan|sinh|cosh|tanh|arctan|det|max|min"
LAYOUTS = r"align|aligned|gather|gathered|split|equation|eqnarray|multline"
END = r"(?![A-Za-z])"

# Applied in order. The spaces keep a command apart from the letter after it.
RESPELLINGS = [
    (r"\\\\\*?(\[[-\d.]+[a-z]{2}\])?", r" \\\\ "),
    (r"(?<![\\\d])%.*", ""),
    (rf"\\(begin|end)\s*\{{({LAYOUTS})\*?\}}", " "),
    (r"\\(tag\*?|label)\s*\{[^{}$=]*\}|\\color\{\w+\}|\\!", " "),
    (rf"\\(nonumber|notag|limits|nolimits|displaystyle|textstyle){END}", " "),
    (r"\\hspace\*?\{[^{}]*\}", r"\\quad "),
    (r"\\[hv]?phantom\{([^{}]|\{[^{}]*\})*\}", " "),
    (r"\\\\\s*(?=\\end)", ""),
    (
        r"(?s)\\left\\\{\s*\\begin\{array\}\{\w+\}(.*?)\\end\{array\}\s*\\right\.",
        r"\\begin{cases}\1\\end{cases}",
    ),
    (
        r"(?s)\\left[(\[]\s*\\begin\{array\}\{\w+\}(.*?)\\end\{array\}\s*\\right[)\]]",
        r"\\begin{pmatrix}\1\\end{pmatrix}",
    ),
    (r"\\(begin|end)\s*\{bmatrix\}", r"\\\1{pmatrix}"),
    (r"\\(?:textrm|textit|textbf|mbox|text)\s*\{", r"\\text{"),
    (r"\\(operatorname|mathrm|begin|end)\*?\s*\{", r"\\\1{"),
    (rf"\\[tdc]frac{END}", r"\\frac"),
    (rf"\\[td]binom{END}", r"\\binom"),
    (rf"\\(le|ge)q(slant)?{END}", r"\\\1"),
    (rf"\\neq{END}|\\not\s*=", r"\\ne "),
    (rf"\\not\s*\\in{END}", r"\\notin"),
    (rf"\\lt{END}", "<"),
    (rf"\\gt{END}", ">"),
    (rf"(?<!\\):=|\\(coloneqq|triangleq|equiv){END}", "="),
    (rf"\\gets{END}", r"\\leftarrow"),
    (rf"\\(long)?rightarrow{END}", r"\\to"),
    (rf"\\(implies|Longrightarrow){END}", r"\\Rightarrow"),
    (rf"\\(Leftrightarrow|Longleftrightarrow){END}", r"\\iff"),
    (rf"\\l?dots[bc]?{END}|\.\.\.", r"\\cdots "),
    (rf"\\vert{END}", "|"),
    (rf"\\Vert{END}", r"\\|"),
    (rf"\\lbrace{END}", r"\\{"),
    (rf"\\rbrace{END}", r"\\}"),
    (rf"\\colon{END}", ":"),
    (r"\\left\s*<", r"\\langle "),
    (r"\\right\s*>", r"\\rangle "),
    (rf"\\forall{END}", r"\\text{for all}"),
    (rf"\\(land|wedge){END}", r"\\text{and}"),
    (rf"\\(lor|vee){END}", r"\\text{or}"),
    (rf"\\therefore{END}", r"\\text{so}"),
    (r"\\mathrm\{e\}", " e"),
    (r"\\(mathrm|mathsf|text)\s*\{T\}|\\(mathsf|mathrm|rm)\s+T|\\intercal", r"\\top "),
    (r"(\\\||\\rVert)\s*_\s*(F|\{\s*(F|\\(text|mathrm)\{F\})\s*\})", r"\1_{\\mathrm{F}}"),
    (rf"\\operatorname\{{({FUNCTIONS})\}}", r"\\\1 "),
    (rf"\\log{END}(?!\s*_)", r"\\ln"),
    (r"\\(operatorname|mathrm|text)\{([tT]r|trace)\}", r"\\operatorname{tr}"),
    (r"\\(operatorname|mathrm|text)\{(sign|sgn)\}", r"\\operatorname{sign}"),
    (r"\\(?:mathrm|text)\{(diag|rank)\}", r"\\operatorname{\1}"),
    (rf"\\arg(?:\s|\\,)*\\?(max|min){END}", r"\\operatorname{arg\1}"),
    (r"\\(?:operatorname|mathrm)\{arg(?:\s|\\,)*(max|min)\}", r"\\operatorname{arg\1}"),
    (r"\\\{\s*\\pm\s*(\d+)\s*\\\}", r"\\{-\1, \1\\}"),
    (r"_\{\s*(\w)\s*=\s*\\pm\s*(\d+)\s*\}", r"_{\1 \\in \\{-\2, \2\\}}"),
    (r"_\{\s*(\w)\s*=(\s*-?\d+\s*,(?:[-+\w\s,]|\\cdots)+)\}(?!\s*\^)", r"_{\1 \\in \\{\2\\}}"),
    (r"(?<=\d)(\{,\}|\\,)(?=\d{3}(?!\d))", ""),
    (r"(?<![\w.})\]|!])\.(?=\d)", "0."),
]


def _mistypings() -> dict[str, str]:
    """What is typed, and what to say. Each would be read as something that was not meant."""
    return {
        r"\^\d\d+|(?<!\\log)_\d\d+": gettext(
            "`{text}` raises or lowers only its first digit. Put all in braces"
        ),
        r"(?<![\w^])[\d.]*\de[-+]?\d+": gettext(
            r"`{text}` would be read with Euler's e. Write `\times 10^{{…}}`"
        ),
        r"\d%": gettext(
            "`{text}` starts a comment. Write a fraction, or put a space before the `%`"
        ),
        r"!=": gettext(r"`{text}` may be a factorial. Write `\ne`, or put a space before the `=`"),
        r"!\s*!": gettext("`{text}` may be a double factorial. Write `(n!)!`, or a product"),
        r"(?<![\w^_{.])\d+(\s|\\[,; ])*\\frac(\s*(\{\d+\}|\d)){2}": gettext(
            r"`{text}` needs a `+` or a `\cdot`"
        ),
        rf"(?<![\\\w{{])({FUNCTIONS}|sqrt)(?=\s*\()": gettext(
            "`{text}` is a product of letters. Add a backslash"
        ),
        r"[^\x00-\x7f]|(?<!\\)[#$]": gettext(
            r"`{text}` is not LaTeX mathematics. Use a command, such as `\alpha`"
        ),
    }


def respell(latex: str) -> str:
    """The same mathematics, in the one spelling that the grammar knows."""
    for pattern, replacement in RESPELLINGS:
        latex = re.sub(pattern, replacement, latex)
    without_words = re.sub(r"\\text\{[^{}]*\}", " ", latex)
    for pattern, complaint in _mistypings().items():
        if found := re.search(pattern, without_words):
            raise Refused(complaint.format(text=found[0]))
    return latex
