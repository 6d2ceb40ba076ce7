"""The spacing and the punctuation of Chinese text."""

import re

import autocorrect_py

HAN = r"\u4e00-\u9fff"
FULL_WIDTH = "，。、；：？！（）“”《》"
JOINING_HYPHEN = re.compile(rf"(?<=[{HAN}])-(?=[{HAN}])")  # autocorrect would put spaces round it
FAULTS = {
    "a stray space": rf"[{HAN}] [{HAN}]|[{FULL_WIDTH}] | [{FULL_WIDTH}]|  ",
    "half-width punctuation": rf'[{HAN}][,;:?!()"]|[,;:?!()"][{HAN}]|[{HAN}]\.',
}


def typography_faults(shown: str) -> list[str]:
    """``shown`` is the text as a reader sees it, with a letter for each formula."""
    faults = []
    for fault, pattern in FAULTS.items():
        faults += [f"{fault} in “{found}”" for found in re.findall(f".?(?:{pattern}).?", shown)]
    shown = JOINING_HYPHEN.sub("", shown)
    if not faults and (mended := autocorrect_py.format(shown)) != shown:
        faults.append(f"it should be spaced as “{mended}”")
    return faults
