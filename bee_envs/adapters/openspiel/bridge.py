"""`pyspiel.Game` and `pyspiel.State` over the engine.

OpenSpiel cannot serialise a Python game that samples its own chance. So a game opens with eight 256-way
chance nodes, which spell its seed, lowest byte first. Every later draw follows from that seed.
"""

import functools
import json
from collections.abc import Callable
from typing import Any
from urllib.parse import quote, unquote

import numpy as np
import pyspiel

from bee_envs.engine import MAX_PLAYERS, Game, GameSpec, IllegalActionError, State, load, require
from bee_envs.engine.registry import installed_games

SEED_BYTES = 8
_BYTES = range(256)
#: The `settings` parameter of a game with its default options and components.
_DEFAULT = "default"


def _game_type(short_name: str, long_name: str, players: range, zero_sum: bool) -> Any:
    kinds = pyspiel.GameType
    return pyspiel.GameType(
        short_name=short_name,
        long_name=long_name,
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
        parameter_specification={"players": 2, "settings": _DEFAULT},
    )


def _short_name(game_id: str) -> str:
    return f"bee_envs_{game_id.replace('-', '_')}"


def _parameters(game: Game) -> dict[str, Any]:
    """OpenSpiel's parameters are flat, and their text may hold no commas or brackets."""
    default = _plain_game(game.spec, game.num_players).settings() == game.settings()
    settings = _DEFAULT if default else quote(json.dumps(game.settings(), separators=(",", ":")), safe="")
    return {"players": game.num_players, "settings": settings}


@functools.cache
def _plain_game(spec: GameSpec, players: int) -> Game:
    return load(spec, players=players)


def _describe(state: State, viewer: int | None) -> str:
    return _describe_record(state.game, state.records.tobytes(), viewer)


@functools.lru_cache(maxsize=256)  # OpenSpiel's algorithms ask for the same strings again and again
def _describe_record(game: Game, record: bytes, viewer: int | None) -> str:
    return json.dumps(State(game, bytearray(record)).to_dict(viewer))


class BridgeGame(pyspiel.Game):
    def __init__(self, game: Game) -> None:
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
        game_type = _game_type(_short_name(game.id), game.spec.title, game.spec.players, players > 1)
        super().__init__(game_type, info, _parameters(game))
        #: The engine's game.
        self.game = game

    def new_initial_state(self) -> "BridgeState":
        return BridgeState(self)

    def state_at(self, state: State) -> "BridgeState":
        """A copy of one of the engine's states, with no history."""
        require(state.game.id == self.game.id, f"this state is of {state.game.id}, not of {self.game.id}")
        bridged = BridgeState(self)
        bridged._state = state.copy()
        return bridged

    def max_chance_nodes_in_history(self) -> int:
        return SEED_BYTES

    def make_py_observer(self, iig_obs_type: Any = None, params: Any = None) -> "Observer":
        require(not params, "the observer takes no parameters")
        if not isinstance(iig_obs_type, pyspiel.IIGObservationType):
            return Observer(self.game, recalls=False)
        own_view = iig_obs_type.private_info == pyspiel.PrivateInfoType.SINGLE_PLAYER
        require(own_view and iig_obs_type.public_info, "only a single player's whole view can be observed")
        return Observer(self.game, iig_obs_type.perfect_recall)

    def __reduce__(self) -> tuple[Any, ...]:
        return bridge, (self.game,)


class BridgeState(pyspiel.State):
    def __init__(self, game: BridgeGame) -> None:
        super().__init__(game)
        self._game = game.game
        self._seed = b""  # the bytes drawn so far, until the deal
        self._state: State | None = None
        #: The moves so far as each seat was told them, and last as an onlooker was.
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
        self._state.apply(action)
        own, public = self._game.action_name(action), self._game.public_action_name(action)
        self._logs = tuple(
            f"{log}{mover}: {own if seat == mover else public}\n" for seat, log in enumerate(self._logs)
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

    def __str__(self) -> str:
        """The whole position, hidden things included, as OpenSpiel expects."""
        return f"seed {self._seed.hex()}" if self._state is None else _describe(self._state, None)


class Observer:
    """One seat's view. With `recalls`, the string starts with the moves that the seat was told of."""

    def __init__(self, game: Game, recalls: bool) -> None:
        self._recalls = recalls
        self.tensor = np.zeros(game.observation_size, np.float32)
        self.dict = game.split_observation(self.tensor)

    def set_from(self, state: BridgeState, player: int) -> None:
        self.tensor[:] = 0 if state._state is None else state._state.observe(player)

    def string_from(self, state: BridgeState, player: int) -> str:
        view = "not dealt" if state._state is None else _describe(state._state, player)
        return f"{state._logs[player] * self._recalls}seat {player} sees {view}"


#: What each registered name stands for: an installed game's id, or the spec of one that is not installed.
_REGISTERED: dict[str, str | GameSpec] = {}


def _create(game_id: str, parameters: dict[str, Any]) -> BridgeGame:
    options = {"players": parameters["players"]} if "players" in parameters else {}
    if parameters.get("settings", _DEFAULT) != _DEFAULT:
        settings = json.loads(unquote(parameters["settings"]))
        options = settings["options"] | {"components": settings["components"]} | options
    return BridgeGame(load(_REGISTERED[game_id], **options))


def _register(game_id: str, game: str | GameSpec) -> None:
    """Let `pyspiel.load_game`, and so deserialisation, find the game."""
    if game_id not in _REGISTERED:
        game_type = _game_type(_short_name(game_id), game_id, range(1, MAX_PLAYERS + 1), zero_sum=False)
        # OpenSpiel lets go of the factory after Python has shut down, which only a class outlives safely.
        factory = type("Factory", (), {"__new__": lambda _, parameters: _create(game_id, parameters)})
        pyspiel.register_game(game_type, factory)
    _REGISTERED[game_id] = game


def bridge(game: Game) -> BridgeGame:
    _register(game.id, game.spec)
    return BridgeGame(game)


for _name, _versions in installed_games().items():
    for _version in _versions:
        _register(f"{_name}-v{_version}", f"{_name}-v{_version}")
