"""What a step did, and why: the rules run as plain Python while a game's watchers put them into words."""
