"""`--algo ppo`: a policy, learnt by MaskablePPO in self-play."""
