"""A formula as one line of Unicode, for places that cannot typeset."""

import re

from docutils.utils.math import tex2unichar
from IPython.core.latex_symbols import latex_symbols

SYMBOLS = {
    name: symbol
    for table in vars(tex2unichar).values()
    if isinstance(table, dict) and "__name__" not in table
    for name, symbol in table.items()
}
SYMBOLS |= {name.removeprefix("\\"): symbol for name, symbol in latex_symbols.items()}
SYMBOLS |= {"|": "‖", "cdot": "·", "top": "T", "ell": "ℓ", "mid": "|", "!": "", "\\": "; "}
SYMBOLS |= {"dots": "…", "underbrace": "", "overbrace": ""}
SYMBOLS |= dict.fromkeys([",", ";", ":", " ", "\n", "quad", "qquad"], " ")
# Stand-ins for the braces of a set, until those that group are gone.
SYMBOLS |= {"{": "❴", "}": "❵"}
ACCENTS = {"hat": "\u0302", "tilde": "\u0303", "bar": "\u0304", "dot": "\u0307"}
ACCENTS |= {"widehat": "\u0302", "widetilde": "\u0303", "overline": "\u0304"}
SCRIPTS = {
    "_": dict(zip("0123456789+-ijkmnt", "₀₁₂₃₄₅₆₇₈₉₊₋ᵢⱼₖₘₙₜ", strict=True)),
    "^": dict(zip("0123456789+-()nT*", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾ⁿᵀ*", strict=True)),
}
FONT = re.compile(r"\\(?:math[a-z]+|text[a-z]*|operatorname|boldsymbol)")
LAYOUT = re.compile(
    r"(?<!\\)%.*|\\(?:begin|end)\{[\w*]+\}|&|(?<=\\operatorname)\*"
    r"|\\(?:left|right|middle|[Bb]igg?[lrm]?|displaystyle|textstyle|limits)(?![A-Za-z])"
)
TOKEN = re.compile(r"\\[A-Za-z]+|\\.|.", re.DOTALL)
# After a sign that binds tightly, before punctuation, and at a line break within one chain.
NEEDLESS_GAP = re.compile(r"(?<=[∇∂(]) | (?=[,.)])| ?;(?= [=≈≤≥<>+\-])| (?=;)")
ONE_TERM = re.compile(r"[^\s+\-−/·]*")


def plain_maths(latex: str) -> str:
    """For example, ‖w‖²/2 or ∑ᵢ αᵢ yᵢ. A command with no symbol, such as ln, is its name."""
    tokens = TOKEN.findall(LAYOUT.sub("", latex))[::-1]
    text = ""
    while tokens:
        text += _item(tokens)
    text = NEEDLESS_GAP.sub("", " ".join(text.split()))
    return text.replace("❴", "{").replace("❵", "}").replace("-", "−")


def _item(tokens: list[str]) -> str:
    """Take one symbol, group, or command with its arguments, from the end of the list."""
    match token := tokens.pop():
        case "{":
            text = ""
            while tokens and tokens[-1] != "}":
                text += _item(tokens)
            del tokens[-1:]
            return text
        case "_" | "^":
            script = _argument(tokens)
            if all(letter in SCRIPTS[token] for letter in script):
                return "".join(SCRIPTS[token][letter] for letter in script)
            return token + (script if len(script) == 1 or script.isalpha() else f"({script})")
        case r"\frac" | r"\tfrac" | r"\dfrac":
            fraction = f"{_bracketed(_argument(tokens))}/{_bracketed(_argument(tokens))}"
            return "½" if fraction == "1/2" else f"{fraction} "
        case r"\binom":
            return f"({_argument(tokens)} choose {_argument(tokens)})"
        case r"\sqrt":
            return "√" + _bracketed(_argument(tokens))
        case _ if FONT.fullmatch(token):
            return _argument(tokens)
        case _ if token[1:] in ACCENTS:
            return _argument(tokens) + ACCENTS[token[1:]]
    return SYMBOLS.get(token[1:], token[1:]) if token.startswith("\\") else token


def _argument(tokens: list[str]) -> str:
    while tokens and tokens[-1].isspace():
        tokens.pop()
    return _item(tokens) if tokens else ""


def _bracketed(text: str) -> str:
    return text if ONE_TERM.fullmatch(text) else f"({text})"
