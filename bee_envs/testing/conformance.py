"""`check_game`: plays random games, and holds each to the contract.

Run it with NUMBA_BOUNDSCHECK=1 now and then: jitted code does not otherwise notice an index out of range.
"""

import contextlib
import json
import pickle
import random
import re
from collections.abc import Iterator, Sequence
from typing import Any
from xml.etree import ElementTree

import numpy as np

from bee_envs.engine import Agent, BadInputError, Game, GameSpec, State, available_agents, load, make_agent
from bee_envs.engine.positions import SEAL_KEYS
from bee_envs.testing import chance, events, features, planes
from bee_envs.testing.faults import ConformanceError, expect

#: The costly checks look at about this many positions of each game, and at its first and last.
CLOSE_LOOKS = 6
#: Copies are followed for this many steps.
FOLLOW = 30
SEARCHERS = ("greedy:beam=4", "mcts:simulations=16,beam=4")


def _check_declarations(game: Game) -> None:
    names = [action.name for action in game.actions]
    repeated = sorted({name for name in names if names.count(name) > 1})
    expect(not repeated, f"action names are not unique: {repeated}")
    expect(all(action.name and action.kind for action in game.actions), "an action has no name or no kind")
    planes.check_symmetries(game)


def _check_step(state: State) -> None:
    game, words = state.game, state.records["legal"]
    expect(0 <= state.player < game.num_players, f"seat {state.player} is to decide, but does not exist")
    legal = state.legal_actions()
    expect(state.is_over or legal, "the mask is empty before the end")
    expect(
        np.bitwise_count(words.view(np.uint64)).sum() == len(legal), "an action beyond the last is allowed"
    )
    for seat in range(game.num_players):
        observation = state.observe(seat)
        if not np.all(np.abs(observation) <= 1):
            fields = game.split_observation(observation).items()
            outside = [name for name, part in fields if not np.all(np.abs(part) <= 1)]
            raise ConformanceError(f"the observation is out of bounds, [-1, 1], in {outside}")
        expect(observation.any(), "the observation is all zeros")
    features.check_bounds(state)


def _check_end(state: State) -> None:
    game, returns = state.game, state.returns
    is_fair = abs(returns[0]) == 1 if game.num_players == 1 else abs(returns.sum()) < 1e-9
    expect(is_fair, f"the returns {returns} do not name a winner")
    lowest = game.spec.lowest_score(game.config)
    expect(
        np.all(state.scores - game.head_start >= lowest - 1e-6), f"a score is below lowest_score, {lowest}"
    )


def _rebuilt(state: State) -> State:
    """The state after a trip through JSON, which also checks the game's invariants."""
    try:
        return state.game.state_from_dict(json.loads(json.dumps(state.to_dict())))
    except BadInputError as error:
        raise ConformanceError(f"an invariant is broken: {error}") from None


def _check_copies(state: State, dice: random.Random) -> None:
    original, copies = state.copy(), {"to_dict": _rebuilt(state)}
    copies["copy"] = original.copy()
    copies["pickle"] = pickle.loads(pickle.dumps(state)) if _can_pickle(state.game) else state.copy()
    for steps in range(FOLLOW + 1):
        is_last = steps == FOLLOW or original.is_over
        for name, copy in copies.items():
            is_same = copy.legal_actions() == original.legal_actions()
            is_same = is_same and np.array_equal(copy.observe(), original.observe())
            if steps == 0 or is_last:
                is_same = is_same and copy.to_dict() == original.to_dict()
            expect(is_same, f"a round trip through {name} does not continue identically")
        if is_last:
            return
        action = dice.choice(original.legal_actions())
        for each in (original, *copies.values()):
            each.apply(action)


def _can_pickle(game: Game) -> bool:
    """A game that is not installed, such as a test's, may hold functions that pickle refuses."""
    try:
        pickle.dumps(game)
    except (pickle.PicklingError, AttributeError):
        return False
    return True


def _shown(state: State, seat: int) -> dict[str, Any]:
    return {
        "observation": state.observe(seat).tolist(),
        "planes": state.observe(seat, "planes").tobytes() if state.game.spec.plane_layout else None,
        "mask": state.legal_actions() if state.player == seat else None,
        "dict": state.to_dict(seat),
        "scores": state.scores.tolist(),
        "text": state.render("ansi", seat),
        "picture": state.render("svg", seat),
    }


def _check_secrets(state: State, seat: int, dice: random.Random) -> bool:
    """Returns whether resampling changed anything beside the dice to come."""
    seeds = [dice.getrandbits(64) for _ in range(2)]
    worlds = [state.resample(seat, seed) for seed in seeds]
    truth, other = _shown(state, seat), _shown(worlds[0], seat)
    for part in truth:
        expect(truth[part] == other[part], f"a leak: seat {seat}'s {part} changes with what it cannot know")
    expect(worlds[0].is_over or worlds[0].legal_actions(), "a resampled state has no legal action")
    _rebuilt(worlds[0])
    again = worlds[0].resample(seat, seeds[1])
    expect(
        again.records.tobytes() == worlds[1].records.tobytes(), "a leak: a resample depends on hidden things"
    )
    first, second = (world.to_dict() | {"streams": None} for world in worlds)
    return first != second


def _hides(state: State, seat: int) -> bool:
    """Whether the game says that there is something which `seat` does not know."""
    spec = state.game.spec
    if not spec.to_dict:
        return spec.resample is not None
    ignored = dict.fromkeys(("streams",) if spec.from_dict else ("streams", *SEAL_KEYS))
    return state.to_dict(seat) | ignored != state.to_dict() | ignored


def _check_agents(state: State, agents: Sequence[Agent], dice: random.Random) -> None:
    seed = dice.getrandbits(64)
    for agent in agents:
        choices = []
        for world in (state, state.resample(state.player, seed)):
            getattr(agent, "reset", lambda *_: None)(state.game, state.player, seed)
            choices.append(state.check_action(agent.act(world)))
        expect(choices[0] == choices[1], f"a leak: {type(agent).__name__} chooses by what it cannot know")


def _check_picture(state: State) -> None:
    svg = state.render("svg")
    try:
        ElementTree.fromstring(svg)
    except ElementTree.ParseError as error:
        raise ConformanceError(f"the picture is not well-formed SVG: {error}") from None
    if state.game.spec.draw_svg:
        marked = {int(word) for words in re.findall(r'data-actions="([^"]*)"', svg) for word in words.split()}
        odd = [state.game.action_name(action) for action in sorted(marked ^ set(state.legal_actions()))]
        expect(not odd, f"the picture's data-actions and the legal actions differ in {odd[:5]}")


@contextlib.contextmanager
def _located(game: Game, deal: int, step: int) -> Iterator[None]:
    try:
        yield
    except ConformanceError as error:
        raise ConformanceError(f"{game.name}, deal {deal}, step {step}: {error}") from None


def _check_events(before: State, action: int, after: State, dice: random.Random) -> None:
    events.check_points(before, action, after)
    events.check_places(before, action, after)
    for seat in range(before.game.num_players):
        events.check_secrets(before, action, seat, dice)


def _play(game: Game, seed: int, dice: random.Random) -> tuple[list[State], list[int]]:
    """Every state and action of one random game."""
    states, actions = [game.new_state(seed)], list[int]()
    expect(states[0].to_dict() == game.new_state(seed).to_dict(), "one seed deals two different games")
    while True:
        with _located(game, seed, len(states) - 1):
            _check_step(states[-1])
            if states[-1].is_over:
                _check_end(states[-1])
                features.check_preparing(states)
                return states, actions
            expect(len(states) <= game.longest_game, f"no end is reached in {game.longest_game} steps")
            actions.append(dice.choice(states[-1].legal_actions()))
            chance.check_decide(states[-1], actions[-1], seed + len(actions))
        states.append(states[-1].copy())
        states[-1].apply(actions[-1])


def _worth_a_look(states: list[State], seen: set[object], dice: random.Random) -> list[int]:
    """A few steps at random, and any that offers a kind of action that has not been seen yet."""
    chosen = {0, len(states) - 1, *dice.sample(range(len(states)), min(CLOSE_LOOKS, len(states)))}
    for step, state in enumerate(states):
        kinds = {state.game.actions[action].kind for action in state.legal_actions()}
        if not kinds <= seen:
            seen |= kinds
            chosen.add(step)
    return sorted(chosen)


def check_game(
    game: Game | GameSpec | str, games: int = 10, seed: int = 0, agents: Sequence[str | Agent] | None = None
) -> None:
    """Play random games, and raise `ConformanceError` at the first breach of the contract.

    It checks that the mask is never empty before the end, that an end is reached, that the game's invariants
    hold, that observations are within bounds, that action names are unique, that copies and dict round trips
    continue identically, that pictures mark the legal actions, that events add up to the scores, that
    features fit their set and ignore the mask, that planes fit their layout, that symmetries move actions
    with their cells, that nothing hidden reaches a player, its features, its planes or the choice of `agents`
    (by default the shipped searches), that `decide` reveals no draw, and that resamples vary.
    """
    game, dice = load(game), random.Random(seed)
    if agents is None:
        agents = [name for name in SEARCHERS if name.partition(":")[0] in available_agents()]
    players = [make_agent(agent, seed) for agent in agents]
    _check_declarations(game)
    varied, hides, kinds_seen = False, False, set[object]()
    for _ in range(games):
        deal = dice.getrandbits(32)
        states, actions = _play(game, deal, dice)
        for step in _worth_a_look(states, kinds_seen, dice):
            state = states[step]
            with _located(game, deal, step):
                _check_copies(state, dice)
                _check_picture(state)
                for seat in range(game.num_players):
                    planes.check_bounds(state, seat)
                    varied |= _check_secrets(state, seat, dice)
                    hides |= _hides(state, seat)
                    features.check_secrets(state, seat, dice)
                if not state.is_over:
                    _check_agents(state, players, dice)
                    _check_events(state, actions[step], states[step + 1], dice)
        for step, action in enumerate(actions):
            if states[step].scores_by_source != states[step + 1].scores_by_source:
                with _located(game, deal, step):
                    events.check_points(states[step], action, states[step + 1])
    expect(varied or not hides, f"{game.name}: resamples do not vary, although the game hides something")
