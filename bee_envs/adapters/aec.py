"""The PettingZoo environments. They come unwrapped: their guards are inline, which is far quicker."""

from typing import Any

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv
from pettingzoo.utils.conversions import turn_based_aec_to_parallel_wrapper

from bee_envs.adapters.episodes import CopiesWhole, check_start, given_state
from bee_envs.adapters.rewards import Terms
from bee_envs.adapters.screen import Screen, render_metadata
from bee_envs.adapters.spaces import Actions, observation_box
from bee_envs.engine import (
    Array,
    BadInputError,
    Game,
    IllegalActionError,
    Purpose,
    State,
    derive_seed,
    load,
    unknown,
)
from bee_envs.engine.toolkit.seeds import check_seed
from bee_envs.support.checks import check_integer
from bee_envs.support.errors import brief


class TurnEnv(CopiesWhole, AECEnv):
    """Every seat is an agent, `player_0` and on. An agent may have several steps in a row.

    Make one with `bee_envs.env`, which describes the arguments.
    """

    def __init__(
        self,
        game: str | Game,
        reward: str = "win",
        illegal: str = "terminate",
        render_mode: str | None = None,
        observation: str = "flat",
        max_cycles: int | None = None,
        **options: Any,
    ) -> None:
        super().__init__()
        self.game = game = load(game, **options)
        self.metadata = render_metadata() | {
            "name": f"{game.name}_v{game.version}",
            "is_parallelizable": False,
        }
        self.render_mode = render_mode
        self._terms = Terms(game, reward, illegal)
        self._screen = Screen(game, render_mode)
        self._observation = observation
        self._max_cycles = None if max_cycles is None else check_integer("max_cycles", max_cycles, 1)
        self.possible_agents = [f"player_{seat}" for seat in range(game.num_players)]
        self._seats = {agent: seat for seat, agent in enumerate(self.possible_agents)}
        self.observation_spaces = {agent: self._new_observation_space() for agent in self._seats}
        self.action_spaces = {agent: Actions(game.num_actions) for agent in self._seats}
        self.state_space = observation_box(game, observation, game.num_players)
        self.agents: list[str] = []
        self.agent_selection = self.possible_agents[0]
        self._origin, self._deals = check_seed(None), 0
        self._state: State | None = None
        self._playing = False

    def _new_observation_space(self) -> spaces.Dict:
        mask = spaces.Box(0, 1, (self.game.num_actions,), np.int8)
        return spaces.Dict(
            {"observation": observation_box(self.game, self._observation), "action_mask": mask}
        )

    def observation_space(self, agent: str) -> spaces.Dict:
        """A dict of the `observation` and the `action_mask`. Each call gives the same object."""
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Actions:
        """A `Discrete` of the game's actions. Each call gives the same object."""
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Begin an episode.

        Args:
            seed: Deals `game.new_state(seed)`. Without one, the next game that the last seed leads to.
            options: With a `State` under "state", the episode goes on from a copy of that instead.
        """
        start = given_state(options)
        if start is not None:
            start = check_start(self.game, start).copy()
        if seed is None:
            seed = derive_seed(self._origin, Purpose.PLAY, 0, self._deals)
        else:
            self._origin, self._deals = check_seed(seed), 0
        self._deals += 1
        self._state = state = start or self.game.new_state(seed)
        self._playing = True
        self._paid = start.scores if start and self._terms.pays_score else np.zeros(self.game.num_players)
        self._last_turn = self._max_cycles and state.turn + self._max_cycles * self.game.num_players
        self.agents = agents = self.possible_agents[:]
        self.agent_selection = agents[state.player]
        self.rewards = dict.fromkeys(agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(agents, 0.0)
        self.terminations = dict.fromkeys(agents, False)
        self.truncations = dict.fromkeys(agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in agents}
        if self.render_mode == "human":
            self.render()

    def _dealt(self) -> State:
        if self._state is None:
            raise BadInputError("no game has been dealt; call reset first")
        return self._state

    def observe(self, agent: str) -> dict[str, Array]:
        """What the agent knows. Its mask is all zero unless it is to decide."""
        state = self._state or self._dealt()
        if agent == self.agent_selection and self._playing:
            return {"observation": state.observe(None, self._observation), "action_mask": state.action_mask()}
        if agent not in self._seats:
            raise unknown("agent", agent, self._seats)
        no_moves = np.zeros(self.game.num_actions, np.int8)
        return {"observation": state.observe(self._seats[agent], self._observation), "action_mask": no_moves}

    def step(self, action: Any) -> None:
        """Play the selected agent's action, by id or by name. Once the episode is over, it must be None."""
        state = self._state or self._dealt()
        if not self._playing:
            self._retire(action)
            return
        try:
            state.apply(action)
        except IllegalActionError:
            if self._terms.raises:
                raise
            self._forfeit(state)
            return
        if self._terms.pays_score:
            self._pay(state.scores)
        if state.is_over:
            self._finish(state)
        elif self._last_turn and state.turn >= self._last_turn:
            self._playing = False
            self.truncations = dict.fromkeys(self.agents, True)
        self.agent_selection = self.possible_agents[state.player]
        if self.render_mode == "human":
            self.render()

    def _pay(self, totals: Array) -> None:
        """Pay each seat what brings its episode to its total."""
        self.rewards = dict(zip(self.agents, (totals - self._paid).tolist(), strict=True))
        self._paid = totals
        self._cumulative_rewards[self.agent_selection] = 0.0
        self._accumulate_rewards()

    def _finish(self, state: State) -> None:
        payoffs = state.returns
        if not self._terms.pays_score:
            self._pay(payoffs)
        self._end(state.scores, payoffs)

    def _forfeit(self, state: State) -> None:
        """The offender loses, and the others share the win."""
        offender, players = state.player, self.game.num_players
        payoffs = np.full(players, 1 / max(players - 1, 1))
        payoffs[offender] = -1
        totals = (self._paid if self._terms.pays_score else payoffs).copy()
        totals[offender] = self._terms.forfeit_total(self._paid[offender])
        self._pay(totals)
        self._end(state.scores, payoffs)
        self.infos[self.agent_selection]["illegal_action"] = True

    def _end(self, scores: Array, payoffs: Array) -> None:
        self._playing = False
        self.terminations = dict.fromkeys(self.agents, True)
        self.infos = {
            agent: {"scores": scores.copy(), "payoff": payoff}
            for agent, payoff in zip(self.agents, payoffs.tolist(), strict=True)
        }

    def _retire(self, action: Any) -> None:
        if not self.agents:
            raise IllegalActionError("the game is over and every agent has left; call reset")
        if action is not None:
            raise IllegalActionError(f"the game is over, so the only action is None, not {brief(action)}")
        self._was_dead_step(None)

    def state(self) -> Array:
        """Every seat's observation, end to end: all that any player knows."""
        state = self._dealt()
        return np.concatenate(
            [state.observe(seat, self._observation) for seat in range(self.game.num_players)]
        )

    def game_state(self) -> State:
        """A copy of the game's state, hidden things included."""
        return self._dealt().copy()

    def render(self) -> Any:
        """What the selected agent can see."""
        return self._screen.draw(self._dealt(), self._seats[self.agent_selection])

    def close(self) -> None:
        """Close the window, if there is one."""
        self._screen.close()


class ParallelTurnEnv(CopiesWhole, turn_based_aec_to_parallel_wrapper):
    """PettingZoo's conversion, with fresh infos that name the `active_agent` from first to last."""

    def __init__(self, game: str | Game, **options: Any) -> None:
        super().__init__(TurnEnv(game, **options))
        self.game = self.aec_env.game
        self.agents: list[str] = []

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Any, ...]:
        """Begin an episode, as `TurnEnv.reset` does."""
        observations, infos = super().reset(seed, options)
        return observations, {agent: {"active_agent": self.aec_env.agent_selection} for agent in infos}

    def step(self, actions: dict[str, Any]) -> tuple[Any, ...]:
        """Only the active agent's action counts."""
        if not self.agents:
            raise IllegalActionError("no game is in progress; call reset first")
        if self.aec_env.agent_selection not in actions:
            raise IllegalActionError(f"the actions have none for the active {self.aec_env.agent_selection}")
        *results, infos = super().step(actions)
        active = {"active_agent": self.aec_env.agent_selection}
        return *results, {agent: info | active for agent, info in infos.items()}

    def game_state(self) -> State:
        """A copy of the game's state, hidden things included."""
        return self.aec_env.game_state()


def env(game: str | Game, **options: Any) -> TurnEnv:
    """A PettingZoo AEC environment, in which you play every seat.

    Args:
        game: A game's name, or a `Game`.
        **options: The game's own options, and these. `reward` is "win" or "score". `illegal` is "terminate"
            or "raise". `observation` is "flat", "features" or "planes". `render_mode` is "ansi", "rgb_array"
            or "human". `max_cycles` truncates an episode after that many turns for each seat.

    Example:
        >>> turns = env("pollen")
        >>> turns.reset(seed=0)
        >>> turns.agents
        ['player_0', 'player_1']
    """
    return TurnEnv(game, **options)


def parallel_env(game: str | Game, **options: Any) -> ParallelTurnEnv:
    """What `env` gives, through PettingZoo's parallel interface. Only the `active_agent`'s action counts."""
    return ParallelTurnEnv(game, **options)
