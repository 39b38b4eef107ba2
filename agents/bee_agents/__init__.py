"""The agents: `random`, `first_legal`, `greedy`, `mcts`, `ppo` and `champion`. None needs torch."""

from bee_agents.text.agent import ReplyCounts, TextAgent
from bee_agents.text.reading import read_move
from bee_envs.engine import Agent, AgentLike, available_agents, make_agent


def make(agent: AgentLike, seed: int | None = None) -> Agent:
    """An agent by name: `greedy`, `mcts:simulations=400`, a run's folder, or `my_agent.py:MyAgent`."""
    return make_agent(agent, seed)


__all__ = ["Agent", "ReplyCounts", "TextAgent", "available_agents", "make", "read_move"]
