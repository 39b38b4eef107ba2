"""The first release's `--algo ppo`, which leans on the estimate. Kept for its runs and settings."""
