"""Agents that play in words, as a language model does: the prompt, and the reading of replies."""
