import dataclasses
import json
from pathlib import Path

import pytest

import bee_envs
from bee_envs import BadInputError, IllegalActionError
from bee_envs.engine.replay import Replay
from tests.engine.support import each_game, play_randomly

FIXTURES = Path(__file__).parents[1] / "fixtures"


@pytest.fixture(scope="module")
def replay():
    game = bee_envs.load("queenz", black_orchids=True, head_start=[0, 0.5], components={"hives": 4})
    return Replay.record(game, 2**64 - 1, play_randomly(game.new_state(2**64 - 1)), ["José", 'a "b"'])


@pytest.fixture
def edited(replay, tmp_path):
    def save_and_edit(edit):
        path = tmp_path / "game.json"
        replay.save(path)
        data = json.loads(path.read_bytes())
        edit(data)
        path.write_text(json.dumps(data))
        return Replay.load(path)

    return save_and_edit


@each_game
def test_state_batch_and_replay_give_one_game(name, tmp_path):
    game = bee_envs.load(name)
    actions = play_randomly(game.new_state(11))
    Replay.record(game, 11, actions).save(tmp_path / "game.json")
    replay = Replay.load(tmp_path / "game.json")
    state, batch = game.new_state(11), game.batch(2, seed=[5, 11], autoreset=False)
    for replayed, action in zip(list(replay), [*actions, None], strict=True):
        assert replayed.to_dict() == state.to_dict() == batch.state(1).to_dict()
        assert batch.observations[1].tolist() == state.observe().tolist()
        assert batch.masks[1].tolist() == state.action_mask().tolist()
        if action is not None:
            state.apply(action)
            returns, done = batch.step([0, action], where=[1])
    assert done[1] and returns[1] == pytest.approx(state.returns)
    assert replay.scores == state.scores.tolist() == batch.final_scores[1].tolist()


@each_game
def test_a_stored_replay_still_gives_its_scores(name):
    replay = Replay.load(FIXTURES / f"{name}-v0.json")
    assert replay.check() is None
    *_, last = replay
    assert last.game.name == name and last.is_over
    assert last.scores.tolist() == replay.scores


def test_a_file_keeps_everything(replay, tmp_path):
    replay.save(tmp_path / "game.json")
    loaded = Replay.load(tmp_path / "game.json")
    assert loaded == replay and loaded.check() is None
    assert loaded.game.settings() == replay.game.settings()
    assert loaded.game.components["hives"].value == 4 and loaded.game.head_start == [0, 0.5]


def test_names_record_as_ids_do_and_a_game_may_be_unfinished(replay):
    assert Replay.record(replay.game, replay.seed, replay.actions, replay.players) == replay
    opening = Replay.record(replay.game, replay.seed, replay.actions[:5])
    assert (opening.ending, opening.check(), len(list(opening))) == (None, None, 6)


def test_recording_refuses_what_could_not_be_replayed():
    game = bee_envs.load("connect_four")
    with pytest.raises(IllegalActionError, match="move 7: 'column 0'"):
        Replay.record(game, 0, [0] * 7)
    with pytest.raises(BadInputError, match="seed"):
        Replay.record(game, None, [0])
    with pytest.raises(BadInputError, match="2 names"):
        Replay.record(game, 0, [0], ["alone"])


def test_a_scoring_change_is_traced_to_its_first_move(replay, edited):
    earned = [sum(state.scores_by_source["refresh"]) for state in replay]
    first = next(number for number, points in enumerate(earned) if points)
    changed = edited(lambda data: data["components"].update(refresh_points=2))
    assert changed.check().move == first and "scores" in changed.check().reason
    states = []
    with pytest.raises(BadInputError, match=f"diverges at move {first}:"):
        states.extend(changed)
    assert len(states) == first  # the deal, and every move before that one


@pytest.mark.parametrize(
    ("edit", "move", "reason"),
    [
        (lambda data: data["moves"][4].update(action=data["moves"][0]["action"]), 5, "is not legal"),
        (lambda data: data["moves"][2].update(action="dance"), 3, "no action called 'dance'"),
        (lambda data: data["moves"][3].update(player=7), 4, "the replay has player 7"),
        (lambda data: data["moves"].append(data["moves"][-1]), None, "the game is over"),
        (lambda data: data["moves"].pop(), None, "the ending is none"),
        (lambda data: data.update(scores=[0, 0]), None, "the final scores"),
        (lambda data: data["returns"].reverse(), None, "the returns"),
    ],
)
def test_a_divergent_replay_opens_and_names_the_move(edited, edit, move, reason):
    replay = edited(edit)
    assert replay.check().move == (move or len(replay.moves))
    assert reason in replay.check().reason


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda data: data.pop("replay_format"), "not a bee-envs replay"),
        (lambda data: data.update(replay_format=2), "this release reads 1"),
        (lambda data: data.update(seed=-1), "seed"),
        (lambda data: data.update(players=["alone"]), "2 names"),
        (lambda data: data.update(returns=[]), "one entry a seat"),
        (lambda data: data["moves"][1].pop("action"), r"moves\[1\].action is missing"),
    ],
)
def test_a_damaged_file_is_refused(edited, edit, message):
    with pytest.raises(BadInputError, match=rf"game\.json: .*{message}"):
        edited(edit)


def test_a_replay_of_a_missing_version_opens_but_cannot_be_played(replay):
    later = dataclasses.replace(replay, settings=replay.settings | {"version": 99})
    assert later.actions == replay.actions
    with pytest.raises(BadInputError, match="unknown game version 'queenz-v99'"):
        later.check()


@pytest.mark.parametrize(
    ("text", "message"), [("[" * 500_000, "nested"), ("{", "not valid JSON")], ids=["deep", "cut"]
)
def test_other_files_are_refused(tmp_path, text, message):
    (tmp_path / "other.json").write_text(text)
    with pytest.raises(BadInputError, match=message):
        Replay.load(tmp_path / "other.json")
