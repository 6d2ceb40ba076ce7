"""The book's exercises with typed answers. The file a_b.py defines the one labelled ex-a-b."""
