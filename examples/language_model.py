"""A language model as a player. It needs torch and `pip install transformers`, and downloads the model.

`python language_model.py [GAME]` plays two games, by default short ones of Pollen. For a longer match:
`bee arena pollen language_model.py:LanguageModel:retries=1 random`.
"""

import functools
import sys
from typing import Any

import bee_envs
from bee_agents import TextAgent
from bee_benchmarks.arena import run_arena

#: So small that it runs on any processor, and far too small to play well.
MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
#: Such a model rambles unless its answer is begun for it.
OPENING = "Move:"


@functools.cache
def load(model: str) -> Any:
    """Outside the agent, so that its copies for other seats share one model."""
    import transformers

    return transformers.pipeline("text-generation", model, dtype="float32")


class LanguageModel(TextAgent):
    def __init__(self, model: str = MODEL, **settings: int | bool) -> None:
        super().__init__(**settings)
        self.model = model
        load(model)  # now, and not within the time for the first move

    def reply(self, prompt: str) -> str:
        chat = [{"role": "user", "content": prompt}, {"role": "assistant", "content": OPENING}]
        (answer,) = load(self.model)(chat, max_new_tokens=12, do_sample=False)
        return answer["generated_text"][-1]["content"]


if __name__ == "__main__":
    game = bee_envs.load(sys.argv[1]) if sys.argv[1:] else bee_envs.load("pollen", rounds=1)
    agent = LanguageModel(retries=1, history=8)
    found = run_arena(game, [agent, "random"], games=2).agents[0]
    print(f"It won {found.win_rate:.0%}, and {found.bad_replies} of its {found.replies} replies were bad.")
    print(
        f"{found.random_moves} moves were played at random for it, and it forfeited {found.forfeits} games."
    )
