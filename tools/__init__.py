"""The programs that execute, build and check the book, grouped by who runs them.

website     whoever publishes: the Sphinx extension, the slides, the PDF, and Python for the pages
teachers    hand-outs, quizzes for Moodle, rubrics, nbgrader courses and their marking
authors     the executor and the quality checks, of which `fuzz` and `slips` are two more
notebooks   what they share: how a chapter is read, stored and converted

`chapters.py` says where things are, and `words.py` holds the words that the programs show to
readers. The other files here give the common commands short names: ``python -m tools.handouts``.
"""

import io
import sys

# Reports quote Greek letters and ticks, which a pipe on Windows cannot encode.
if isinstance(sys.stdout, io.TextIOWrapper):
    sys.stdout.reconfigure(errors="backslashreplace")
