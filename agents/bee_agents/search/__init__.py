"""The searches that the agents are built from."""
