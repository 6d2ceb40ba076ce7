"""Typeset formulas as the book is built, so that a page needs no script for them."""
