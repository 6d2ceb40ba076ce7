"""Pencil exercises that end in a number, a vector or a formula, which the student types.

definition.py says what a blank is, typed.py turns what was typed into LaTeX, evaluation.py works
that out at a point, and marking.py compares it with the solution.
"""
