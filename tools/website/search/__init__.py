"""What the search page looks in. book/_static/search.js ranks what it finds."""
