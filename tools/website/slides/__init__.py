"""The lecture slides: a deck for each file in slides/, on reveal.js.

source.py reads a deck's Markdown, chapter.py finds what it takes from its chapter, and page.py
writes the HTML. docs/slides.md describes the Markdown.
"""
