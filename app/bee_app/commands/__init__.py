"""One module a command, each with a function `command`. They import heavy libraries only when run."""
