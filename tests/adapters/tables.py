"""The games and player counts that the environments are tested on, and ways to play them."""

import functools

import gymnasium
import numpy as np
import pytest

import bee_envs
from bee_envs.engine import (
    Action,
    Float32,
    GameSpec,
    GameState,
    Position,
    Record,
    allow,
    end_game,
    end_turn,
    jit,
)


def _player_counts(name):
    try:
        return bee_envs.load(name).spec.players
    except Exception:  # a game that cannot load fails its own tests, not the collection of all
        return [None]


GAMES = bee_envs.available_games()
TABLES = [(name, players) for name in GAMES for players in _player_counts(name)]

every_game = pytest.mark.parametrize("name", GAMES)
every_table = pytest.mark.parametrize(("name", "players"), TABLES)
strict = pytest.mark.filterwarnings("error", "ignore:in SameStep mode")  # which has a test of its own


@functools.cache
def table(name, players=None):
    return bee_envs.load(name, players=players)


def rewards_of(game):
    return ["win", "score"] if game.spec.score_sources else ["win"]


def one_seat(game, **options):
    return gymnasium.make(f"bee_envs/{game.id}", game=game, **options).unwrapped


def vector(game, num_envs, **options):
    return gymnasium.make_vec(f"bee_envs/{game.id}", num_envs, game=game, **options)


def pick(masks, rng):
    """A random legal action for one mask, or for each of a stack."""
    return ((1 + rng.random(masks.shape)) * masks).argmax(axis=-1)


def play_aec(env, seed, steps=2**63):
    """Play at random, and return each agent's name, observation, mask, reward and flag as they came."""
    rng, seen = np.random.default_rng(seed), []
    for agent in env.agent_iter(steps):
        view, reward, over, _, _ = env.last()
        seen.append((agent, view["observation"].tobytes(), view["action_mask"].tobytes(), reward, over))
        env.step(None if over else pick(view["action_mask"], rng))
    return seen


def play_seat(env, seed, steps=2**63):
    """Play at random, and return each observation, reward and flag."""
    rng, seen, over = np.random.default_rng(seed), [], False
    while not over and len(seen) < steps:
        observation, reward, over, _, _ = env.step(pick(env.action_masks(), rng))
        seen.append((observation.tobytes(), reward, over))
    return seen


def masked_action(mask):
    """An action that the mask forbids: one in range if there is any."""
    return int(np.append(mask, 0).argmin())


class Prefers:
    """Plays its legal action of one rank, and keeps the seats that it has moved for."""

    def __init__(self, rank=0):
        self.rank = rank
        self.seats = set()

    def act(self, state):
        self.seats.add(state.player)
        return state.legal_actions()[self.rank]


class ClaimState(GameState, players=2, actions=2):
    pass


class ClaimView(Record):
    seat: Float32


@jit
def list_actions(state, rules):
    allow(state, 0)
    allow(state, 1)


@jit
def decide(state, rules, action):
    if action == 0 or state.player == 1:
        end_game(state, 0, 1 << state.player)
    else:
        end_turn(state, 1)


@jit
def observe(state, rules, player, view):
    view.seat = 2 * player - 1


#: A game that is not installed, has no points, and can end before seat 1 moves.
CLAIM = GameSpec(
    name="claim",
    title="Claim",
    players=range(2, 3),
    state=ClaimState,
    observation=ClaimView,
    actions=lambda config: [Action("claim", "move"), Action("pass", "move")],
    endings=("claimed",),
    longest_game=lambda config: 2,
    list_actions=list_actions,
    decide=decide,
    observe=observe,
    position=Position,
    to_dict=lambda state, rules, config, viewer: {},
    check_position=lambda position, config: None,
    from_dict=lambda position, state, rules, config: None,
)
