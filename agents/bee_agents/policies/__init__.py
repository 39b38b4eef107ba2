"""The policies that `ppo` plays by, in jitted code without torch."""
