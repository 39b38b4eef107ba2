"""A command's findings as words, charts, a page and files."""
