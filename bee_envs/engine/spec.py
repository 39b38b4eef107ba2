"""The game contract: what a game's module gives the engine, as `SPEC`."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Generic, NamedTuple, TypeVar

from pydantic import BaseModel, ConfigDict

from bee_envs.engine.toolkit.header import GameRules, GameState
from bee_envs.engine.toolkit.records import Record

#: Raised only if a game written against an earlier contract needs adapting; the engine then adapts it.
CONTRACT_VERSION = 1

HOOKS = (
    "set_up",
    "list_actions",
    "decide",
    "resolve_chance",
    "is_automatic",
    "observe",
    "resample",
    "estimate",
)


class Schema(BaseModel):
    """Base of a game's options, components and positions. Unknown keys and wrong types are refused."""

    model_config = ConfigDict(extra="forbid", strict=True, allow_inf_nan=False, defer_build=True)


class Position(Schema):
    """Base of a game's position: the dict that `State.to_dict` gives. These keys are the engine's."""

    player: int
    points: list[dict[str, int]]
    ending: str | None = None
    winners: list[int] = []
    streams: list[int] = [0, 1, 2, 3]
    turn: int = 0


OptionsT = TypeVar("OptionsT", bound=Schema)
ComponentsT = TypeVar("ComponentsT", bound=Schema)


@dataclass(frozen=True)
class Config(Generic[OptionsT, ComponentsT]):
    """One validated choice of player count, options and components."""

    players: int
    options: OptionsT
    components: ComponentsT


class Action(NamedTuple):
    name: str  # unique, readable and lower-case
    kind: str  # the mechanic that it belongs to
    public_name: str = ""  # what the other players are told, where that is less than the name


@dataclass(frozen=True)
class Scene:
    """What a picture may show. It holds nothing that the viewer may not know."""

    view: dict[str, Any]  # `state.to_dict(viewer)`
    viewer: int
    legal: Sequence[int]  # empty unless the viewer is to decide
    scores: Sequence[float]
    config: Config[Any, Any]


@dataclass(frozen=True)
class SearchHints:
    """How wide and deep the shipped agents look in this game. They suit its branching and its estimate."""

    #: Half-made turns that `greedy` keeps at each step. It is exact wherever no step has more.
    beam: int = 128
    #: The same inside `mcts`, which judges thousands of turns.
    rollout_beam: int = 2
    #: Whole turns that `mcts` compares for the player itself.
    candidates: int = 8
    #: Turns that a simulation plays after the player's own, for each seat, before the estimate judges.
    rounds: float = 1.5
    #: The lead, in points, that wins about three games in four.
    lead_scale: float = 8.0
    #: The default budget of `mcts` for each decision, chosen to cost about 50 ms a turn.
    simulations: int = 20_000
    #: The ms that a game of `greedy` takes, over a random game's turns. The balance lab sizes its runs by it.
    greedy_ms: float = 0.5
    #: For `champion`: its default budget, chosen to cost 5 to 25 ms a turn; the turns that it compares; the
    #: beam and the most rounds of a simulation; and the weight of its network's correction to the estimate.
    champion_simulations: int = 100
    champion_candidates: int = 8
    champion_rollout_beam: int = 2
    champion_rounds: float = 2
    champion_trust: float = 0.7


def _no_draws(position: Mapping[str, Any]) -> Mapping[str, Sequence[str]]:
    return {}


@dataclass(frozen=True, kw_only=True, eq=False)
class GameSpec:
    """A game. The jitted functions are described in `bee_envs.engine.hooks`."""

    name: str
    title: str
    #: Raised when the actions or the observation change. The earlier version stays loadable.
    version: int = 0
    contract: int = CONTRACT_VERSION
    credit: str = ""
    players: range

    state: type[GameState]
    observation: type[Record]  # float32 fields only
    rules: type[GameRules] = GameRules
    options: type[Schema] = Schema
    components: type[Schema] = Schema
    components_file: Path | None = None
    #: Copies a config into a zeroed rules record; raises ValueError if its parts do not go together.
    fill_rules: Callable[[Any, Any], None] | None = None

    #: Every action, in the order of the ids. Their number may not depend on the config.
    actions: Callable[[Any], Sequence[Action]]
    score_sources: tuple[str, ...] = ()
    endings: tuple[str, ...]
    #: An upper bound on the steps of a game, and a lower bound on a final score without head start.
    longest_game: Callable[[Any], int]
    lowest_score: Callable[[Any], int] = lambda config: 0
    #: What was drawn at set-up, from the opening position's dict: for each named draw, the items' names.
    setup_draws: Callable[[Mapping[str, Any]], Mapping[str, Sequence[str]]] = _no_draws

    set_up: Callable[[Any, Any], None] | None = None
    list_actions: Callable[[Any, Any], None]
    decide: Callable[[Any, Any, int], None]
    resolve_chance: Callable[[Any, Any], None] | None = None
    is_automatic: Callable[[Any, Any], bool] | None = None
    observe: Callable[[Any, Any, int, Any], None]
    #: A game that hides nothing has none.
    resample: Callable[[Any, Any, int], None] | None = None
    estimate: Callable[[Any, Any, int], float] | None = None
    search: SearchHints = field(default_factory=SearchHints)

    position: type[Position]
    #: `to_dict(state, rules, config, viewer)`: the game's own keys. A viewer of None sees everything.
    to_dict: Callable[[Any, Any, Any, int | None], dict[str, Any]]
    #: The game's invariants: `check_position(position, config)` raises ValueError where one is broken.
    check_position: Callable[[Any, Any], None]
    #: `from_dict(position, state, rules, config)` fills the game's own fields from a checked position.
    from_dict: Callable[[Any, Any, Any, Any], None]

    draw_text: Callable[[Scene], str] | None = None
    #: An element that stands for legal actions lists their ids in `data-actions`.
    draw_svg: Callable[[Scene], str] | None = None
