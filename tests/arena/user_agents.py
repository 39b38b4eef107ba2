"""Agents as users write them, good and bad. The arena loads them by `named("Class")`."""

import json
import os
import random
import sys
import time
from pathlib import Path

import numpy as np

from bee_agents import TextAgent
from bee_benchmarks.arena import Policy


def named(name):
    return f"{__file__}:{name}"


class First:
    def act(self, state):
        return state.legal_actions()[0]


class Noisy:
    """Prints, keeps a generator of its own between games, and draws from the global one."""

    def __init__(self):
        print("built")
        self.generator = random.Random(1)

    def act(self, state):
        print("thinking")
        os.write(1, b"thinking aloud\n")
        return self.generator.choice(random.choices(state.legal_names(), k=2))


class Faulty:
    """Plays well from seat 0. From another seat, each game fails in the next of several ways."""

    def reset(self, game, seat, seed):
        self.seat = seat

    def act(self, state):
        if self.seat == 0:
            return state.legal_actions()[0]
        log = Path(os.environ["FAULT_LOG"])
        log.write_text(log.read_text() + ".")
        faults = [
            lambda: 1 / 0,
            lambda: int(np.argmin(state.action_mask())),
            lambda: None,
            lambda: sys.exit("=1+1\nbye"),
            lambda: os._exit(3),
            lambda: time.sleep(1000),
        ]
        return faults[len(log.read_text()) - 1]()


class Unbuildable(First):
    def __init__(self):
        os._exit(4)


class Reporting(First):
    """Leaves a file named after the worker that runs it."""

    def __init__(self):
        (Path(os.environ["WORKER_LOG"]) / str(os.getppid())).touch()


class FirstPolicy(Policy):
    def choose(self, observations, masks):
        return masks.argmax(axis=1)


class UniformPolicy(Policy):
    def choose(self, observations, masks):
        return np.ones(masks.shape)


class Listening(First):
    """Writes each game's calls as a line of EVENT_LOG: a list of events, or None for a move of its own."""

    def reset(self, game, seat, seed):
        self.seat, self.calls = seat, []

    def on_events(self, events):
        self.calls.append(events)
        if events[-1]["kind"] == "end":
            with open(os.environ["EVENT_LOG"], "a") as file:
                print(json.dumps([self.seat, self.calls]), file=file)

    def act(self, state):
        self.calls.append(None)
        return super().act(state)


class ListeningPolicy(Listening, FirstPolicy):
    act = Policy.act

    def choose(self, observations, masks):
        self.calls += [None] * len(masks)
        return super().choose(observations, masks)


class Mumbling(TextAgent):
    """Names the last listed move, but only when it is asked again."""

    def reply(self, prompt):
        return prompt.split("\n\nMake one move")[0].splitlines()[-1] if "Try again" in prompt else "Hm."
