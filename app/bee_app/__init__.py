"""The `bee` command. It has no logic of its own."""
