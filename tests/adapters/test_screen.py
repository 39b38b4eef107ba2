import pickle

import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import render_test

import bee_envs
from bee_envs.adapters import screen
from tests.adapters.tables import (
    every_game,
    every_table,
    one_seat,
    play_aec,
    play_seat,
    strict,
    table,
    vector,
)

pytestmark = strict
pygame = pytest.importorskip("pygame")


@pytest.fixture(autouse=True)
def no_display(monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.setattr(screen, "FRAMES_PER_SECOND", 1000)


@pytest.fixture
def blank_pictures(monkeypatch):
    """The checkers draw dozens of frames and look at none, so they are spared the rasteriser."""
    monkeypatch.setattr(screen, "to_rgb", lambda svg, size=(8, 6): np.zeros((*size[::-1], 3), np.uint8))


@every_table
def test_pettingzoo_render_checker_passes(name, players, blank_pictures):
    render_test(lambda **options: bee_envs.env(table(name, players), **options))


@every_game
def test_gymnasium_render_checker_passes(name, blank_pictures):
    check_env(one_seat(table(name)))


@every_game
def test_frames_keep_one_size_to_the_end(name):
    env = bee_envs.env(table(name, table(name).spec.players[-1]), render_mode="rgb_array")
    env.reset(seed=1)
    first = env.render()
    play_aec(env, 0)
    last = env.render()
    assert (last.shape, last.dtype) == (first.shape, np.uint8)
    assert not np.array_equal(first, last)


@every_table
def test_a_one_seat_environment_draws_its_own_seat_only(name, players):
    env = one_seat(table(name, players), seat=players - 1, render_mode="ansi")
    env.reset(seed=0)
    for steps in (2, 2**63):
        play_seat(env, 0, steps)
        assert env.render() == env.game_state().resample(players - 1, 0).render("ansi", players - 1)


def test_the_window_shows_the_frame_survives_pickling_and_closes():
    env = one_seat(table("queenz"), render_mode="human")
    env.reset(seed=0)
    shown = pygame.surfarray.array3d(pygame.display.get_surface()).swapaxes(0, 1)
    frames = vector(env.game, 1, render_mode="rgb_array")
    frames.reset(seed=[0])
    assert np.array_equal(shown, frames.render()[0])
    assert pickle.loads(pickle.dumps(env)).render_mode == "human"
    env.close()
    env.close()
    assert not pygame.display.get_init()
