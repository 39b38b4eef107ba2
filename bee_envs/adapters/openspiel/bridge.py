"""`pyspiel.Game` and `pyspiel.State` over the engine.

OpenSpiel cannot serialise a Python game that samples its own chance. So a game opens with eight 256-way
chance nodes, which spell its seed, lowest byte first. Every later draw follows from that seed.
"""

import contextlib
import functools
import hashlib
import json
from collections.abc import Callable
from typing import Any
from urllib.parse import quote, unquote

import numpy as np
import pyspiel

from bee_envs.engine import Array, Game, GameSpec, IllegalActionError, State, load, require
from bee_envs.engine.observations import FLAT, PLANES, observation_size
from bee_envs.engine.registry import find_spec, installed_games

SEED_BYTES = 8
_BYTES = range(256)
#: The `settings` parameter of a game with its default options and components.
_DEFAULT = "default"


def _game_type(spec: GameSpec, zero_sum: bool) -> Any:
    kinds, players = pyspiel.GameType, spec.players
    return pyspiel.GameType(
        short_name=f"bee_envs_{spec.name}_v{spec.version}",
        long_name=spec.title,
        dynamics=kinds.Dynamics.SEQUENTIAL,
        chance_mode=kinds.ChanceMode.EXPLICIT_STOCHASTIC,
        information=kinds.Information.IMPERFECT_INFORMATION,  # the seed, at least, is hidden
        utility=kinds.Utility.ZERO_SUM if zero_sum else kinds.Utility.GENERAL_SUM,
        reward_model=kinds.RewardModel.TERMINAL,
        max_num_players=players[-1],
        min_num_players=players[0],
        provides_information_state_string=True,
        provides_information_state_tensor=False,
        provides_observation_string=True,
        provides_observation_tensor=True,
        parameter_specification={
            "players": 2 if 2 in players else players[0],
            "settings": _DEFAULT,
            "observation": FLAT,
        },
    )


def _parameters(game: Game, observation: str) -> dict[str, Any]:
    """OpenSpiel's parameters are flat, and their text may hold no commas or brackets."""
    default = _plain_game(game.spec, game.num_players).settings() == game.settings()
    settings = _DEFAULT if default else quote(json.dumps(game.settings(), separators=(",", ":")), safe="")
    parameters = {"players": game.num_players, "settings": settings}
    return parameters if observation == FLAT else parameters | {"observation": observation}


@functools.cache
def _plain_game(spec: GameSpec, players: int) -> Game:
    return load(spec, players=players)


def _describe(state: State, viewer: int | None) -> str:
    return _describe_record(state.game, state.records.tobytes(), viewer)


@functools.lru_cache(maxsize=256)  # OpenSpiel's algorithms ask for the same strings again and again
def _describe_record(game: Game, record: bytes, viewer: int | None) -> str:
    return json.dumps(State(game, bytearray(record)).to_dict(viewer))


def _fingerprint(state: State, seat: int) -> str:
    """Stands for all that the seat knows now. The observation holds that, and is quicker than the dict."""
    return hashlib.blake2b(state.observe(seat).data, digest_size=8).hexdigest()


class BridgeGame(pyspiel.Game):
    def __init__(self, game: Game, observation: str = FLAT) -> None:
        observation_size(game, observation)  # refuses an unknown form now, and not inside C++
        players = game.num_players
        info = pyspiel.GameInfo(
            num_distinct_actions=game.num_actions,
            max_chance_outcomes=len(_BYTES),
            num_players=players,
            min_utility=-1 / max(players - 1, 1),
            max_utility=1.0,
            utility_sum=0.0 if players > 1 else None,
            max_game_length=game.longest_game,
        )
        super().__init__(_game_type(game.spec, players > 1), info, _parameters(game, observation))
        #: The engine's game.
        self.game = game
        self.observation = observation

    def new_initial_state(self) -> "BridgeState":
        return BridgeState(self)

    def state_at(self, state: State) -> "BridgeState":
        """A copy of one of the engine's states, with no history."""
        require(state.game.id == self.game.id, f"this state is of {state.game.id}, not of {self.game.id}")
        seats, own_seats = state.game.num_players, self.game.num_players
        require(seats == own_seats, f"this state has {seats} players, but the game has {own_seats}")
        bridged = BridgeState(self)
        bridged._state = state.copy()
        return bridged

    def max_chance_nodes_in_history(self) -> int:
        return SEED_BYTES

    def make_py_observer(self, iig_obs_type: Any = None, params: Any = None) -> "Observer | None":
        """None, which tells OpenSpiel that there is none, for any view but one player's whole view."""
        require(not params, "the observer takes no parameters")
        if not isinstance(iig_obs_type, pyspiel.IIGObservationType):
            return Observer(self.game, self.observation, recalls=False)
        own_view = iig_obs_type.private_info == pyspiel.PrivateInfoType.SINGLE_PLAYER
        if not (own_view and iig_obs_type.public_info):
            return None
        return Observer(self.game, self.observation, iig_obs_type.perfect_recall)

    def __reduce__(self) -> tuple[Any, ...]:
        return bridge, (self.game, self.observation)


class BridgeState(pyspiel.State):
    def __init__(self, game: BridgeGame) -> None:
        super().__init__(game)
        self._game = game.game
        self._seed = b""  # the bytes drawn so far, until the deal
        self._state: State | None = None
        #: For each seat, the moves as it was told them, each after what it then knew. Last, an onlooker's.
        self._logs = ("",) * (game.game.num_players + 1)

    def game_state(self) -> State:
        """A copy of the engine's state, hidden things included."""
        require(self._state, "the game is not dealt until its opening chance nodes are played")
        assert self._state is not None
        return self._state.copy()

    def current_player(self) -> int:
        if self._state is None:
            return pyspiel.PlayerId.CHANCE
        return pyspiel.PlayerId.TERMINAL if self._state.is_over else self._state.player

    def is_terminal(self) -> bool:
        return self._state is not None and self._state.is_over

    def returns(self) -> list[float]:
        return [0.0] * self._game.num_players if self._state is None else self._state.returns.tolist()

    def chance_outcomes(self) -> list[tuple[int, float]]:
        return [(byte, 1 / len(_BYTES)) for byte in _BYTES] if self._state is None else []

    def _legal_actions(self, player: int) -> list[int]:
        return list(_BYTES) if self._state is None else self._state.legal_actions()

    def _apply_action(self, action: int) -> None:
        if self._state is None:
            self._add_seed_byte(action)
            return
        mover = self._state.player
        views = [f"(view {_fingerprint(self._state, seat)}) " for seat in range(self._game.num_players)]
        self._state.apply(action)
        own, public = self._game.action_name(action), self._game.public_action_name(action)
        self._logs = tuple(
            f"{log}{view}{mover}: {own if seat == mover else public}\n"
            for seat, (log, view) in enumerate(zip(self._logs, [*views, ""], strict=True))
        )

    def _add_seed_byte(self, byte: int) -> None:
        if byte not in _BYTES:
            raise IllegalActionError(f"a chance outcome is an integer from 0 to 255, not {byte}")
        self._seed += bytes([byte])
        if len(self._seed) == SEED_BYTES:
            self._state, self._seed = self._game.new_state(int.from_bytes(self._seed, "little")), b""

    def _action_to_string(self, player: int, action: int) -> str:
        return f"seed byte {action}" if player == pyspiel.PlayerId.CHANCE else self._game.action_name(action)

    def resample_from_infostate(self, player: int, sampler: Callable[[], float]) -> "BridgeState":
        """A state that `player` cannot tell from this one. It has no history to give the seed away."""
        player = self._game.check_seat(player)
        seed = bytes(min(int(sampler() * len(_BYTES)), _BYTES[-1]) for _ in range(SEED_BYTES))
        other = self.get_game().new_initial_state()
        other._seed = seed[: len(self._seed)]
        if self._state is not None:
            other._state = self._state.resample(player, int.from_bytes(seed, "little"))
        other._logs = tuple(log if seat == player else self._logs[-1] for seat, log in enumerate(self._logs))
        return other

    def information_state_tensor(self, player: int | None = None) -> list[float]:
        raise pyspiel.SpielError("there is no information-state tensor, only the observation tensor")

    def __str__(self) -> str:
        """The whole position, hidden things included, as OpenSpiel expects."""
        return f"seed {self._seed.hex()}" if self._state is None else _describe(self._state, None)


def _named_parts(game: Game, observation: str, tensor: Array) -> dict[str, Array]:
    if observation == FLAT:
        return game.split_observation(tensor)
    if observation == PLANES:
        return dict(zip(("planes", "vector"), game.planes.split(tensor), strict=True))
    return dict(zip(("ids", "amounts"), np.array_split(tensor, 2), strict=True))


class Observer:
    """One seat's view. With `recalls`, it has no tensor, and its string starts with all that came before."""

    def __init__(self, game: Game, observation: str, recalls: bool) -> None:
        self._observation, self._recalls = observation, recalls
        self.tensor: Any = None
        self.dict = {}
        if not recalls:
            self.tensor = np.zeros(observation_size(game, observation), np.float32)
            self.dict = _named_parts(game, observation, self.tensor)

    def set_from(self, state: BridgeState, player: int) -> None:
        if not self._recalls:
            self.tensor[:] = 0 if state._state is None else state._state.observe(player, self._observation)

    def string_from(self, state: BridgeState, player: int) -> str:
        view = "not dealt" if state._state is None else _describe(state._state, player)
        past = state._logs[player] if self._recalls else ""
        return f"{past}seat {player} sees {view}"


#: The game that each registered id stands for.
_REGISTERED: dict[str, GameSpec] = {}


def _create(game_id: str, parameters: dict[str, Any]) -> BridgeGame:
    options = {"players": parameters["players"]} if "players" in parameters else {}
    if parameters.get("settings", _DEFAULT) != _DEFAULT:
        settings = json.loads(unquote(parameters["settings"]))
        options = settings["options"] | {"components": settings["components"]} | options
    return BridgeGame(load(_REGISTERED[game_id], **options), parameters.get("observation", FLAT))


def _register(spec: GameSpec) -> None:
    """Let `pyspiel.load_game`, and so deserialisation, find the game."""
    game_id = f"{spec.name}-v{spec.version}"
    if game_id not in _REGISTERED:
        game_type = _game_type(spec, zero_sum=1 not in spec.players)
        # OpenSpiel lets go of the factory after Python has shut down, which only a class outlives safely.
        factory = type("Factory", (), {"__new__": lambda _, parameters: _create(game_id, parameters)})
        pyspiel.register_game(game_type, factory)
    _REGISTERED[game_id] = spec


def bridge(game: Game, observation: str = FLAT) -> BridgeGame:
    _register(game.spec)
    return BridgeGame(game, observation)


for _name, _versions in installed_games().items():
    for _version in _versions:
        # A broken plug-in tells its error when it is loaded by name, and must not stop the other games.
        with contextlib.suppress(Exception):
            _register(find_spec(f"{_name}-v{_version}"))
