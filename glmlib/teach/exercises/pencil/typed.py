"""What a student types, as LaTeX: ``sqrt(2)*e^(-s)`` is as good as ``\\sqrt2 e^{-s}``."""

import re
import unicodedata
from collections.abc import Collection

from glmlib.teach.latex.refusal import Refused

MOST_CHARACTERS = 300
GREEK = (
    "alpha beta gamma delta varepsilon epsilon zeta eta theta kappa lambda mu nu xi pi rho sigma "
    "tau varphi phi chi psi omega Gamma Delta Theta Lambda Sigma Phi Psi Omega"
)
FUNCTIONS = "sqrt exp ln log sinh cosh tanh sin cos tan arctan det max min sum prod abs"
ACCENTS = "tilde hat bar"
OPERATOR_NAMES = "diag sign tr"
NAMES = sorted(f"{GREEK} {FUNCTIONS} {ACCENTS} {OPERATOR_NAMES}".split(), key=len, reverse=True)
# A command is matched whole, so that no name is found inside it.
COMMAND = r"\\(?:text|mathrm|operatorname|begin|end)\{[^{}]*\}|\\[A-Za-z]+|\\."
COMMAND_OR_NAME = re.compile(f"({COMMAND})|{'|'.join(NAMES)}")
SIGNS = {
    "−": "-",
    "–": "-",
    "·": r"\cdot ",
    "⋅": r"\cdot ",
    "×": r"\times ",
    "÷": "/",
    "√": r"\sqrt ",
    "‖": r"\|",
    "∑": r"\sum ",
    "ᵀ": r"^\top ",
    "′": "'",
    "’": "'",
    "。": ".",
}
COMBINING_ACCENTS = {"\u0303": r"\tilde", "\u0302": r"\hat", "\u0304": r"\bar"}
SCRIPT_RUNS = {"^": "[⁰¹²³⁴⁵⁶⁷⁸⁹⁻]+", "_": "[₀₁₂₃₄₅₆₇₈₉ᵢⱼₖ]+"}
TWIN_LETTERS = (r"\epsilon", r"\varepsilon"), (r"\phi", r"\varphi")
NUMBER = r"\d+(?:\.\d+)?"
ONE_SYMBOL = rf"(?:{NUMBER}|\\[A-Za-z]+|[A-Za-z])(?:_\w|_\{{[^{{}}]*\}})?"
TAKES_BRACES = re.compile(r"(\^|_|\\(?:sqrt|abs|tilde|hat|bar))\s*\(")
SPACED_NUMBERS = re.compile(r"(?<![\w^.])\d[\d.]*\s+\d+")  # LaTeX would print 1 2 as 12
ROWS = re.compile(r"\s*[(\[]\s*([(\[].*[)\]])\s*[)\]]\s*")
ROW_BREAK = re.compile(r"[)\]]\s*,\s*[(\[]")


def as_latex(typed: str, symbols: Collection[str] = ()) -> str:
    """``symbols`` are those that the answer may use, in LaTeX."""
    if len(typed) > MOST_CHARACTERS:
        raise Refused(f"it is longer than {MOST_CHARACTERS} characters")
    text = _in_ascii(typed).strip().strip("$").removesuffix(".")
    if "%" in text:
        raise Refused("it has a `%`. Write a share as a fraction, such as 1/4")
    if found := SPACED_NUMBERS.search(text):
        raise Refused(f"only a space parts the numbers in `{found[0]}`. Write a sign or a comma")
    _check_brackets(text)
    text = _without_python(text)
    text = COMMAND_OR_NAME.sub(_command, text)
    text = _with_braces(text)
    text = _with_own_symbols(text, symbols)
    return _as_matrix(text).strip()


def _in_ascii(text: str) -> str:
    for mark, run in SCRIPT_RUNS.items():
        text = re.sub(run, rf"{mark}{{\g<0>}}", text)
    # This also reads the wide brackets and commas of a Chinese keyboard.
    text = unicodedata.normalize("NFKD", text.replace("ᵀ", SIGNS["ᵀ"]))
    for accent, command in COMBINING_ACCENTS.items():
        text = re.sub(f"(.){accent}", rf"\{command}{{\1}}", text)
    return "".join(SIGNS.get(character) or _greek(character) for character in text)


def _greek(character: str) -> str:
    name = unicodedata.name(character, "").replace("LAMDA", "LAMBDA")  # Unicode's own spelling
    if letter := re.fullmatch(r"GREEK (SMALL|CAPITAL) LETTER (\w+)", name):
        return f"\\{letter[2].lower() if letter[1] == 'SMALL' else letter[2].title()} "
    return character


def _check_brackets(text: str) -> None:
    depth = 0
    for character in text:
        depth += (character in "([") - (character in ")]")
        if depth < 0:
            raise Refused(f"a `{character}` closes nothing")
    if depth:
        raise Refused("a bracket is never closed")


def _command(found: re.Match[str]) -> str:
    if found[1]:
        return found[0]
    return (
        rf"\operatorname{{{found[0]}}}" if found[0] in OPERATOR_NAMES.split() else f"\\{found[0]} "
    )


def _without_python(text: str) -> str:
    text = re.sub(r"\b(np|math)\.", "", text)
    text = text.replace("**", "^").replace("||", r"\|").replace("@", " ")
    text = re.sub(r"(?<![\^{])\*", r" \\cdot ", text)  # the star of w^* stays
    text = re.sub(r"\.T\b", r"^\\top ", text)
    return re.sub(r"(?<=[A-Za-z})\s])\.(?=\s*[A-Za-z\\(])", r" \\cdot ", text)


def _with_braces(text: str) -> str:
    """Put each power, subscript and root in braces, where its extent is plain."""
    while opening := TAKES_BRACES.search(text):
        end = _closing_bracket(text, opening.end())
        inside = text[opening.end() : end]
        whole = f"|{inside}|" if opening[1] == r"\abs" else f"{opening[1]}{{{inside}}}"
        text = text[: opening.start()] + whole + text[end + 1 :]
    if re.search(rf"\^\s*-\s*(?>{ONE_SYMBOL})\s*(?!\\cdot|\\times|\\right)[\w\\^]", text):
        raise Refused("it is not clear where a power ends. Put all of it in brackets: `e^(-2s)`")
    text = re.sub(rf"\^\s*-\s*({ONE_SYMBOL})", r"^{-\1}", text)
    return re.sub(rf"(\^|_|\\sqrt)\s*({NUMBER})", r"\1{\2}", text)


def _closing_bracket(text: str, start: int) -> int:
    depth = 1
    for place in range(start, len(text)):
        depth += (text[place] == "(") - (text[place] == ")")
        if not depth:
            return place
    raise Refused("a `(` is never closed")


def _with_own_symbols(text: str, symbols: Collection[str]) -> str:
    """Read w1 as w_1 and G_ij as G_{ij}, where the exercise has such a symbol."""
    for usual, other in (*TWIN_LETTERS, *(pair[::-1] for pair in TWIN_LETTERS)):
        if any(usual in symbol for symbol in symbols):
            text = text.replace(other, usual)
    for symbol in symbols:
        if parts := re.fullmatch(r"(\\?[A-Za-z]+)_\{?(\w+)\}?", symbol):
            stem, subscript = parts.groups()
            mark = "" if subscript.isdigit() else "_"
            text = re.sub(
                rf"{re.escape(stem)} ?{mark}{subscript}", symbol.replace("\\", r"\\"), text
            )
    return text


def _as_matrix(text: str) -> str:
    """Read [[1, 2], [3, 4]] and [1, 2; 3, 4] as matrices."""
    if (nested := ROWS.fullmatch(text)) and ROW_BREAK.search(text):
        rows = ROW_BREAK.split(nested[1][1:-1])
    elif re.fullmatch(r"\s*[(\[].*[^\\];.*[)\]]\s*", text):
        rows = text.strip()[1:-1].split(";")
    else:
        return text
    if nested and not all("," in row for row in rows):
        return text  # a vector whose entries have brackets, such as ((1 + a), (1 - a))
    body = r" \\ ".join(row.replace(",", " &") for row in rows)
    return rf"\begin{{pmatrix}} {body} \end{{pmatrix}}"
