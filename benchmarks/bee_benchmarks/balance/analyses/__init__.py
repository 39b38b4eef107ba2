"""The questions that a report asks of one rule set, one module each."""
