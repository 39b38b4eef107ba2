"""The games. Each is found through its entry point, and none knows another."""
