"""The Chinese edition, which holds words only. docs/translating.md describes it.

passages.py    finds the words of a Markdown text, and leaves its structure, code and displays
pages.py       does so for a whole notebook, page, deck or rubric
displays.py    does so for the words in equations, and moving_figures.py for those figures
edition.py     reads those in the current language
notebooks.py   writes them out for Jupyter, with the English anchors of anchors.py
catalogues.py  the PO files; sources.py and messages.py say what each must hold
fidelity.py    what a translation must keep of its English; terms.py and typography.py say more
"""
