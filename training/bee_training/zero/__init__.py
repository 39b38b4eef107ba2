"""`--algo zero`: a value network, learnt from nothing by self-play, all in jitted code."""
