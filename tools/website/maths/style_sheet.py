"""KaTeX's style sheet, fonts and script, as the site publishes them."""

import shutil
from base64 import b64encode
from pathlib import Path

from tools.website.maths import bundle

NAME = "katex.css"
# These travel inside the style sheet. A font that came after the first paint would move the text.
EMBEDDED = {"Main-Regular", "Main-Bold", "Math-Italic", "AMS-Regular", "Caligraphic-Regular"}
EMBEDDED |= {f"Size{size}-Regular" for size in (1, 2, 3, 4)}


def _descriptors(name: str) -> tuple[str, str, str]:
    """A font's style, weight and family."""
    family, shape = name.split("-")
    style = "italic" if "Italic" in shape else "normal"
    return style, "bold" if "Bold" in shape else "normal", f"KaTeX_{family}"


def font_face(name: str, url: str) -> str:
    style, weight, family = _descriptors(name)
    font = f"font-style: {style}; font-weight: {weight}; font-family: {family};"
    return f'@font-face {{ {font} src: url("{url}"); }}\n'


def font_loader() -> str:
    """A script for the page's head. A browser unpacks even an embedded font only after its use."""
    fonts = ["{} {} 1em {}".format(*_descriptors(name)) for name in sorted(EMBEDDED)]
    return f"for (const font of {fonts}) document.fonts.load(font);"


def write(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    faces = ""
    for name, path in bundle.fonts().items():
        if name in EMBEDDED:
            url = f"data:font/woff;base64,{b64encode(path.read_bytes()).decode()}"
        else:
            url = f"KaTeX_{name}.woff"
            shutil.copyfile(path, folder / url)
        faces += font_face(name, url)
    (folder / NAME).write_text(faces + bundle.styles(), "utf-8")
    # Loaded only to show a student's typed answer.
    (folder / "katex.js").write_text(f"export default {bundle.script()};\n", "utf-8")
