"""Errors, checks, text files and locked folders: below the engine, and shared by all packages."""
