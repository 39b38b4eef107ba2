"""A command's findings as a document, charts, a page and files."""
