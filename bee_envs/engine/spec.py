"""The game contract: what a game's module gives the engine, as `SPEC`."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, TypeVar

from pydantic import BaseModel, ConfigDict

from bee_envs.engine.box.guide import BoxGuide
from bee_envs.engine.toolkit.features import FeatureSet
from bee_envs.engine.toolkit.header import GameRules, GameState
from bee_envs.engine.toolkit.records import Record

if TYPE_CHECKING:
    from bee_envs.engine.events.story import Narrator
    from bee_envs.engine.planes import PlaneLayout

#: The version of the game contract. It rises only if a game that was written against an earlier one needs
#: adapting, and the engine then adapts it.
CONTRACT_VERSION = 1

HOOKS = (
    "set_up",
    "list_actions",
    "decide",
    "resolve_chance",
    "is_automatic",
    "observe",
    "write_planes",
    "resample",
    "estimate",
    "features",
    "banked",
    "is_preparing",
)


class Schema(BaseModel):
    """The base of a game's options, components and positions: a strict pydantic model.

    Unknown keys, wrong types and infinite numbers are refused. Give every number limits that keep it within
    the game's records, since jitted code checks no bounds.

    Example:
        >>> class Options(Schema):
        ...     long_game: bool = False
    """

    model_config = ConfigDict(extra="forbid", strict=True, allow_inf_nan=False, defer_build=True)


class Position(Schema):
    """The base of a game's position, which is the dict that `State.to_dict` gives.

    A subclass adds the game's own keys. The engine reads, checks and writes the ones below.

    Attributes:
        player: The seat that is to decide, or 0 once the game is over.
        points: For each seat, its points by the name of their source.
        ending: One of the game's `endings`, or None while it goes on.
        winners: The seats that have won.
        streams: The four random streams. A player's view leaves them out.
        turn: How many turns have ended.
    """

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
    """One checked choice of player count, options and components. A game's plain-Python functions get it.

    Attributes:
        players: The number of seats.
        options: An instance of the game's `options` class.
        components: An instance of the game's `components` class.
    """

    players: int
    options: OptionsT
    components: ComponentsT


class Action(NamedTuple):
    """The description of one action. Its id is its place in the list that `GameSpec.actions` gives.

    Attributes:
        name: A unique, readable name in lower case. Replays store it, so it should never change.
        kind: The mechanic that it belongs to. The balance lab counts and bars actions by their kind.
        public_name: What the other players are told, where that is less than the name.

    Example:
        >>> Action("keep card 3", "draft", public_name="keep a card").kind
        'draft'
    """

    name: str
    kind: str
    public_name: str = ""


@dataclass(frozen=True)
class Scene:
    """What a game's `draw_text` and `draw_svg` get. It holds nothing that the viewer may not know.

    Attributes:
        view: The position as the viewer knows it, from `state.to_dict(viewer)`.
        viewer: The seat that is looking.
        legal: The ids of the legal actions. It is empty unless the viewer is to decide.
        scores: Each seat's public score.
        config: The player count, options and components.
        stop: In the picture of a scoring stop, the event whose `position` is the view.
    """

    view: dict[str, Any]
    viewer: int
    legal: Sequence[int]
    scores: Sequence[float]
    config: Config[Any, Any]
    stop: Mapping[str, Any] | None = None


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
    #: A plug-in's defaults for a `champion` from `--algo value`, where the weights' metadata gives none: its
    #: budget; the turns that it compares; the beam and the most rounds of a simulation; its network's weight.
    champion_simulations: int = 100
    champion_candidates: int = 8
    champion_rollout_beam: int = 2
    champion_rounds: float = 2
    champion_trust: float = 0.7


@dataclass(frozen=True)
class HouseRule:
    """What sets a variant apart from its original. `variant` makes one.

    Attributes:
        original: The game that it changes.
        text: The rule in words.
        untold: The replacements that the game's narrator was not written for.
    """

    original: "GameSpec"
    text: str
    untold: frozenset[Callable[..., Any]]


def _no_draws(position: Mapping[str, Any]) -> Mapping[str, Sequence[str]]:
    return {}


@dataclass(frozen=True, kw_only=True, eq=False)
class GameSpec:
    """Everything that the engine needs to know of a game. The game's module names it `SPEC`.

    The fields from `set_up` to `estimate` are jitted functions. `bee_envs.engine.hooks` says what each must
    do, and what happens where a game leaves one out. The other functions are plain Python, and `config` in
    their arguments is a `Config`. `bee_envs.testing.check_game` checks a game against this contract.
    """

    #: The name that `load` and the commands take. It is also the name of the game's entry point.
    name: str
    #: The name that people read.
    title: str
    #: Raised when the actions or the observation change. The earlier version stays loadable.
    version: int = 0
    #: The `CONTRACT_VERSION` that the game was written against.
    contract: int = CONTRACT_VERSION
    #: Who designed and published the game.
    credit: str = ""
    #: One line that says what the game is, for a list of games.
    summary: str = ""
    #: The player counts that it allows, such as `range(2, 5)`.
    players: range

    #: The record that holds a position.
    state: type[GameState]
    #: The record that `observe` fills. It has only float32 fields, and at most 4,096 floats in all.
    observation: type[Record]
    #: The record that holds the options and components for jitted code.
    rules: type[GameRules] = GameRules
    #: The game's options, which `load` takes as keywords.
    options: type[Schema] = Schema
    #: The options of each other way to play, such as `{"long_game": True}`. Training can mix them in.
    variant_options: tuple[Mapping[str, Any], ...] = ()
    #: The values that an owner of the box may correct.
    components: type[Schema] = Schema
    #: The TOML file that holds the default components.
    components_file: Path | None = None
    #: `fill_rules(config, rules)` fills a zeroed record, or raises ValueError if the config's parts clash.
    fill_rules: Callable[[Any, Any], None] | None = None
    #: The checks, counts, sheets and picture of its components, for `bee components`.
    box: BoxGuide = field(default_factory=BoxGuide)

    #: `actions(config)`: every action, in the order of the ids. Their number may not depend on the config.
    actions: Callable[[Any], Sequence[Action]]
    #: The names of the ways to score. `award` takes an index into them.
    score_sources: tuple[str, ...] = ()
    #: `sources_in_play(config)`: those of the score sources that can apply. By default all can.
    sources_in_play: Callable[[Any], Sequence[str]] | None = None
    #: The names of the ways in which a game ends. `end_game` takes an index into them.
    endings: tuple[str, ...]
    #: `longest_game(config)`: an upper bound on the steps of a game.
    longest_game: Callable[[Any], int]
    #: `lowest_score(config)`: a lower bound on a final score without its head start.
    lowest_score: Callable[[Any], int] = lambda config: 0
    #: What was drawn at set-up, from the opening position's dict: for each named draw, the items' names.
    setup_draws: Callable[[Mapping[str, Any]], Mapping[str, Sequence[str]]] = _no_draws

    #: `set_up(state, rules)` deals a game.
    set_up: Callable[[Any, Any], None] | None = None
    #: `list_actions(state, rules)` allows each legal action.
    list_actions: Callable[[Any, Any], None]
    #: `decide(state, rules, action)` carries out a legal action, up to the first hidden thing.
    decide: Callable[[Any, Any, int], None]
    #: `resolve_chance(state, rules)` draws, rolls or reveals what `decide` stopped before.
    resolve_chance: Callable[[Any, Any], None] | None = None
    #: `is_automatic(state, rules)` says whether a step with one choice is taken for the player.
    is_automatic: Callable[[Any, Any], bool] | None = None
    #: `observe(state, rules, player, view)` writes what the player knows into an `observation` record.
    observe: Callable[[Any, Any, int, Any], None]
    #: `resample(state, rules, player)` redraws what the player cannot know, if the game hides anything.
    resample: Callable[[Any, Any, int], None] | None = None
    #: `estimate(state, rules, player)` gives the lead in points that the player can expect.
    estimate: Callable[[Any, Any, int], float] | None = None
    #: How wide and deep the agents search by default.
    search: SearchHints = field(default_factory=SearchHints)
    #: What `--algo zero` learns from. Give both or neither: a game without them is learnt from `observe`.
    feature_set: FeatureSet | None = None
    features: Callable[[Any, Any, int, Any], None] | None = None
    banked: Callable[[Any, Any, int], float] | None = None
    is_preparing: Callable[[Any, Any], bool] | None = None
    #: `plane_layout(config, at)` lays out the "planes" observation. For each field of the flat observation,
    #: `at` has the places of its numbers. Give this and the next, or neither.
    plane_layout: "Callable[[Any, Any], PlaneLayout] | None" = None
    #: The jitted `write_planes(view, rules, planes)` draws the planes from an `observation` record.
    write_planes: Callable[[Any, Any, Any], None] | None = None

    #: `to_dict(state, rules, config, viewer)`: the game's own keys. A viewer of None sees everything. Without
    #: it, a seat's view holds its observation.
    to_dict: Callable[[Any, Any, Any, int | None], dict[str, Any]] | None = None
    #: The keys and types of the game's position dict. Give this and the next two with `to_dict`, or none of
    #: the three. Without them, a position is read back only if it has not been edited.
    position: type[Position] | None = None
    #: The game's invariants: `check_position(position, config)` raises ValueError where one is broken.
    check_position: Callable[[Any, Any], None] | None = None
    #: `from_dict(position, state, rules, config)` fills the game's own fields from a checked position.
    from_dict: Callable[[Any, Any, Any, Any], None] | None = None

    #: `draw_text(scene)` gives a picture in plain text.
    draw_text: Callable[[Scene], str] | None = None
    #: `draw_svg(scene)` gives an SVG. An element that stands for legal actions has them in `data-actions`.
    draw_svg: Callable[[Scene], str] | None = None

    #: `rules_text(config)` says how to play, as Markdown.
    rules_text: Callable[[Any], str] | None = None
    #: `prompt(scene)` says what the mover is to do, and why some things are not offered.
    prompt: Callable[[Scene], str] | None = None
    #: Puts each step into words. Without one, a step is told by its action's name and its points.
    narrator: "Narrator | None" = None

    #: Set by `variant`, and None in any other game.
    house_rule: HouseRule | None = None

    @property
    def original(self) -> "GameSpec":
        """The game that this is a variant of, or else itself. The two share component files and weights."""
        return self.house_rule.original if self.house_rule else self

    @property
    def hooks(self) -> dict[str, Callable[..., Any]]:
        """The jitted functions that the game gives, by the names of their fields."""
        return {name: getattr(self, name) for name in HOOKS if getattr(self, name)}
