"""`--algo value`: a network that corrects the game's estimate, learnt by TD(λ)."""
