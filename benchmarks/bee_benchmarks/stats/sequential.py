"""A test between two agents that may be looked at after every deal.

It bets against each claim, deal by deal, with a mix of stakes. If a claim is true, the chance that the
capital ever grows k-fold is at most 1/k (Ville's inequality), however the results are distributed.
"""

import numpy as np

from bee_envs.engine import Array

#: The most often that equal agents are told apart, and that agents `MARGIN` or more apart are called even.
ERROR_RATE = 0.05
#: The distance from a 50% score that matters: about 35 Elo.
MARGIN = 0.05
#: Small stakes find small differences, and large ones find large differences soon. None can lose everything.
STAKES = np.array([0.1, 0.2, 0.4, 0.8, 1.6])

VERDICTS = ("undecided", "first", "second", "even")


class SequentialTest:
    def __init__(self) -> None:
        self.verdict = VERDICTS[0]
        self._log_capital = np.zeros((4, len(STAKES)))

    @property
    def is_decided(self) -> bool:
        return self.verdict != VERDICTS[0]

    def take(self, scores: Array) -> int:
        """Read the first agent's score, from 0 to 1, on further deals. Returns how many it needed."""
        lead = scores - 0.5
        gains = np.stack([lead, -lead, MARGIN - lead, MARGIN + lead], axis=1)
        log_capital = self._log_capital + np.log1p(gains[:, :, None] * STAKES).cumsum(axis=0)
        capital = np.exp(np.minimum(log_capital, 100)).mean(axis=2).T
        first, second, not_first, not_second = capital * ERROR_RATE
        verdicts = np.select([first >= 2, second >= 2, (not_first >= 1) & (not_second >= 1)], [1, 2, 3])
        last = int(np.argmax(verdicts > 0)) if verdicts.any() else len(scores) - 1
        self._log_capital, self.verdict = log_capital[last], VERDICTS[verdicts[last]]
        return last + 1
