"""What a student types, as LaTeX: ``sqrt(2)*e^(-s)`` is as good as ``\\sqrt2 e^{-s}``."""

import re
import unicodedata
from collections.abc import Collection

from glmlib.teach.language import gettext
from glmlib.teach.latex.refusal import Refused, ambiguous

MOST_CHARACTERS = 300
GREEK = (
    "alpha beta gamma delta varepsilon epsilon zeta eta theta kappa lambda mu nu xi pi rho sigma "
    "tau varphi phi chi psi omega Gamma Delta Theta Lambda Sigma Phi Psi Omega"
)
FUNCTIONS = (
    "sqrt exp ln log sinh cosh tanh sin cos tan arctan det max min sum prod abs norm inv ceil floor"
)
ACCENTS = "tilde hat bar"
OPERATOR_NAMES = "diag sigmoid sign tr"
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
    "、": ",",
    "【": "[",
    "】": "]",
}
COMBINING_ACCENTS = {"\u0303": r"\tilde", "\u0302": r"\hat", "\u0304": r"\bar"}
SCRIPT_RUNS = {"^": "[⁰¹²³⁴⁵⁶⁷⁸⁹⁻]+", "_": "[₀₁₂₃₄₅₆₇₈₉ᵢⱼₖ]+"}
TWIN_LETTERS = (r"\epsilon", r"\varepsilon"), (r"\phi", r"\varphi")
NUMBER = r"\d+(?:\.\d+)?"
ACCENTED = r"\\(?:tilde|hat|bar)\s*\{[^{}]*\}"
ONE_SYMBOL = rf"(?:{NUMBER}|{ACCENTED}|\\[A-Za-z]+|[A-Za-z])(?:_\w|_\{{[^{{}}]*\}})?"
TAKES_BRACES = re.compile(r"(\^|_|\\(?:sqrt|abs|norm|inv|ceil|floor|tilde|hat|bar))\s*\(")
BRACED_ARGUMENT = re.compile(r"(\\(?:max|min|exp|ln|log))\s*\{((?:[^{}]|\{[^{}]*\})*)\}")
ENCLOSURES = {
    r"\abs": (r"\lvert ", r"\rvert "),
    r"\norm": (r"\lVert ", r"\rVert "),
    r"\ceil": (r"\lceil ", r"\rceil "),
    r"\floor": (r"\lfloor ", r"\rfloor "),
    r"\inv": ("(", ")^{-1}"),
}
# Print reads a/2b as a/(2b), and a calculator as (a/2)b.
SLASH_BEFORE_PRODUCT = re.compile(
    rf"/\s*[\d.]++\s*([A-Za-z(]|\\({'|'.join(NAMES)}|operatorname)\b)"
)
LOGARITHM_BEFORE_PRODUCT = re.compile(r"\\(ln|log)\s*[\d.]++\s*[A-Za-z(]")
SPACED_NUMBERS = re.compile(r"(?<![\d^_.])\d[\d.]*\s+\d+")  # LaTeX would print 1 2 as 12
ROWS = re.compile(r"\s*[(\[]\s*([(\[].*[)\]])\s*[)\]]\s*")
ROW_BREAK = re.compile(r"[)\]]\s*,\s*[(\[]")


def as_latex(typed: str, symbols: Collection[str] = ()) -> str:
    """``symbols`` are those that the answer may use, in LaTeX."""
    if len(typed) > MOST_CHARACTERS:
        raise Refused(gettext("it is longer than {most} characters").format(most=MOST_CHARACTERS))
    text = _in_ascii(typed).strip().strip("$").removesuffix(".")
    text = re.sub(rf"({NUMBER})\s*\\?%(?!\s*\w)", r"(\1/100)", text)
    if "%" in text:
        raise Refused(gettext("it has a `%` that is no percentage"))
    if found := SPACED_NUMBERS.search(text):
        fault = gettext("only a space parts the numbers in `{text}`. Write a sign or a comma")
        raise Refused(fault.format(text=found[0]))
    _check_brackets(text)
    text = _without_python(text)
    _refuse_words(text, symbols)
    text = _with_accents_first(text)
    text = COMMAND_OR_NAME.sub(_command, text)
    text = _with_braces(text)
    if SLASH_BEFORE_PRODUCT.search(text):
        raise ambiguous(gettext("a slash before a product"), gettext("Write `a/(bc)` or `(a/b)c`"))
    if LOGARITHM_BEFORE_PRODUCT.search(text):
        raise ambiguous(
            gettext("a logarithm before a product"), gettext("Write `ln(2) a` or `ln(2a)`")
        )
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
            raise Refused(gettext("a `{bracket}` closes nothing").format(bracket=character))
    if depth:
        raise Refused(gettext("a bracket is never closed"))


def _command(found: re.Match[str]) -> str:
    if found[1]:
        return found[0]
    return (
        rf"\operatorname{{{found[0]}}}" if found[0] in OPERATOR_NAMES.split() else f"\\{found[0]} "
    )


def _without_python(text: str) -> str:
    text = re.sub(r"\b(np|math|linalg)\.", "", text)
    text = re.sub(r"(?<!\\)binom\(([^(),]+),([^(),]+)\)", r"\\binom{\1}{\2}", text)
    text = re.sub(r"eps(?!ilon)", "epsilon", text)
    text = re.sub(r"log(2|10)\(", r"log_{\1}(", text)
    text = text.replace("**", "^").replace("||", r"\|").replace("@", " ")
    text = re.sub(r"(?<![\^{])\*", r" \\times ", text)  # the star of w^* stays
    text = re.sub(r"\.T\b", r"^\\top ", text)
    return re.sub(r"(?<=[\w})\s])\.(?=\s*[A-Za-z\\(])", r" \\cdot ", text)


def _refuse_words(text: str, symbols: Collection[str]) -> None:
    """A word such as "bits" would be taken for a product of letters."""
    letters = {"e", *re.sub(COMMAND, "", "".join(symbols))}
    for word in re.findall(r"[A-Za-z]{4,}", re.sub(COMMAND, " ", text)):
        if not set(COMMAND_OR_NAME.sub("", word)) <= letters:
            fault = gettext("`{word}` is not known here. Write the formula out, with no words")
            raise Refused(fault.format(word=word))


def _with_accents_first(text: str) -> str:
    """Read gamma_hat, gammahat and hat gamma as hat(gamma)."""
    letter = rf"\\?(?:{GREEK.replace(' ', '|')})|[A-Za-z]"
    text = re.sub(rf"(?<![\\A-Za-z])({letter})_?(tilde|hat|bar)(?![A-Za-z({{])", r"\2(\1)", text)
    return re.sub(rf"(?<![A-Za-z])(tilde|hat|bar)\s*({letter})", r"\1(\2)", text)


def _with_braces(text: str) -> str:
    """Put each power, subscript and root in braces, where its extent is plain."""
    while BRACED_ARGUMENT.search(text):
        text = BRACED_ARGUMENT.sub(r"\1(\2)", text)
    while opening := TAKES_BRACES.search(text):
        end = _closing_bracket(text, opening.end())
        inside = text[opening.end() : end]
        before, after = ENCLOSURES.get(opening[1], (opening[1] + "{", "}"))
        whole = before + inside + after
        text = text[: opening.start()] + whole + text[end + 1 :]
    if re.search(rf"\^\s*-\s*(?>{ONE_SYMBOL})\s*(?!\\cdot|\\times|\\right)[\w\\^]", text):
        raise Refused(
            gettext("it is not clear where a power ends. Put all of it in brackets: `e^(-2s)`")
        )
    text = re.sub(rf"\^\s*-\s*({ONE_SYMBOL})", r"^{-\1}", text)
    return re.sub(rf"(\^|_|\\sqrt)\s*({NUMBER})", r"\1{\2}", text)


def _closing_bracket(text: str, start: int) -> int:
    depth = 1
    for place in range(start, len(text)):
        depth += (text[place] == "(") - (text[place] == ")")
        if not depth:
            return place
    raise Refused(gettext("a `(` is never closed"))


def _with_own_symbols(text: str, symbols: Collection[str]) -> str:
    """Settle by the exercise's symbols what ε, Σ, xi, ^(-T), w1 and G_ij mean."""
    listed = " ".join(symbols)
    for usual, other in (*TWIN_LETTERS, *(pair[::-1] for pair in TWIN_LETTERS)):
        if usual in listed:
            text = text.replace(other, usual)
    if r"\Sigma" not in listed:
        text = text.replace(r"\Sigma", r"\sum")
    if r"\xi" not in listed and "x_i" in listed:
        text = text.replace(r"\xi", "x_i")
    if "T" not in symbols:
        text = re.sub(rf"({ONE_SYMBOL})\s*\^\{{-(T|\\top)\s*\}}", r"(\1^{-1})^\\top ", text)
    text = re.sub(r"(?<=\\sum) ?_\{?([ijk])([ijk])\}?", r"_{\1, \2}", text)
    for stem, subscript in re.findall(r"(\\?[A-Za-z]+)_\{?(\w+)", listed):
        if subscript not in symbols:  # or else xN may be a product
            either_order = f"({subscript}|{subscript[::-1]})"
            typed = rf"({re.escape(stem)}) ?_?{either_order}(?![\d_])"
            text = re.sub(rf"{typed}|{COMMAND}", _with_subscript, text)
    return text


def _with_subscript(found: re.Match[str]) -> str:
    return f"{found[1]}_{{{found[2]}}}" if found[1] else found[0]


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
