"""`run_report`: every standing question about one rule set."""

from collections.abc import Sequence
from typing import Unpack

import bee_envs
from bee_benchmarks.arena.entrants import Entrant, enter
from bee_benchmarks.balance.analyses import draws, game_flow, mechanics, openings, seats, skill
from bee_benchmarks.balance.experiment import Experiment, Games
from bee_benchmarks.balance.figures import Document
from bee_benchmarks.balance.lab import Lab, Running
from bee_benchmarks.balance.metrics import MetricLike
from bee_benchmarks.balance.output.document import publish
from bee_benchmarks.balance.wording import Statement
from bee_envs.engine import BadInputError, Game
from bee_envs.engine.options import MAX_HEAD_START

#: Seconds of one core for each part. With the openings and the checks, they come to a minute on two cores.
MAIN, OTHER_COUNTS, RANDOM_PLAY, CONFIRMATION, MECHANICS = 40, 14, 3, 6, 22
STRONGER_AGENT, LADDER = 500, 1000


def _other_counts(game: Game) -> tuple[list[Game], list[str]]:
    """The same rules at each other table of two or more, and notes on those that they do not fit."""
    if any(game.head_start) and len(game.spec.players) > 1:
        return [], ["A head start belongs to one player count, so no other was tried."]
    games, notes = [], []
    for players in game.spec.players:
        if players not in (1, game.num_players):
            try:
                games.append(game.replace(players=players))
            except BadInputError as error:
                notes.append(f"These settings were not tried with {players} players: {error}.")
    return games, notes


def _seat_experiments(lab: Lab, others: Sequence[Game], stronger: Sequence[Entrant]) -> list[Experiment]:
    """Self-play at each player count by each agent, but for the main experiment."""
    games = [lab.game, *others]
    agents = [(lab.quick_greedy if lab.school else lab.side_entrant, OTHER_COUNTS / max(len(others), 1))]
    if lab.defaults.is_first_edition:
        agents.append((enter("random"), RANDOM_PLAY / len(games)))
    if stronger:
        agents.append((enter("greedy"), MAIN / len(games)))
    agents += [(agent, STRONGER_AGENT / len(games)) for agent in stronger]
    experiments: dict[str, Experiment] = {}
    for agent, seconds in agents:
        for game in games:
            name = f"{game.num_players} players {agent.name}"
            if name not in experiments and (
                game is not lab.game or agent not in (lab.entrant, lab.side_entrant)
            ):
                experiments[name] = lab.side_experiment(name, game, [agent], seconds)
    return list(experiments.values())


def _confirmation_experiments(lab: Lab, table: Document, head_start: Document | None) -> list[Experiment]:
    if not (head_start and seats.is_unfair(table)):
        return []
    suggested = [min(points, MAX_HEAD_START) for points in head_start["suggested"]]
    if suggested == [points - min(lab.game.head_start) for points in lab.game.head_start]:
        return []
    evened = lab.game.replace(head_start=suggested)
    return [lab.side_experiment("head start", evened, [lab.entrant], CONFIRMATION, deals=1, is_trial=True)]


def _play_follow_ups(lab: Lab, main: Games, table: Document, asked: Sequence[mechanics.Kinds]) -> Document:
    """The experiments that depend on what the main one showed."""
    head_start = seats.estimate_head_start(main)
    confirming = _confirmation_experiments(lab, table, head_start)
    barrings, untested = mechanics.survey(main)
    played = lab.play([*confirming, *mechanics.restricted_experiments(lab, asked or barrings, MECHANICS)])
    if head_start and confirming:
        head_start["confirmation"] = seats.seat_tables(played[:1])[0]
    barred = mechanics.measure_mechanics(played[len(confirming) :])
    untested = [kind for kind in untested if (kind["name"],) not in asked]
    agent = mechanics.free_agent(lab).name
    return {"head_start": head_start, "mechanics": {"agent": agent, "barred": barred, "untested": untested}}


def _describe(lab: Lab, body: Document) -> list[Statement]:
    main, *others = body["seat_tables"]
    said = [seats.describe_seats(lab, main)]
    if body["head_start"] and seats.is_unfair(main):
        said.append(seats.describe_head_start(body["head_start"]))
    said += [seats.describe_seats(lab, table) for table in others if table["agent"] != "random"]
    said += draws.describe_draws(lab, body["draws"]) + mechanics.describe_mechanics(lab, body["mechanics"])
    said += openings.describe_openings(lab, body["openings"])
    said += [skill.describe_ladder(body["skill"])] if body["skill"] else []
    said += game_flow.describe_game_flow(body["course"], body["deals"])
    return [*said, skill.describe_luck(body["luck"], body["deals"])]


def run_report(
    game: str | Game,
    *,
    deep: bool = False,
    bar: Sequence[str] = (),
    metrics: Sequence[MetricLike] = (),
    **running: Unpack[Running],
) -> Document:
    """What `bee balance report --json` prints.

    Each item of `bar` is a kind of action, or several joined by +. `metrics` join the usual ones.
    """
    lab = Lab("report", bee_envs.load(game), **running)
    asked = list(dict.fromkeys(mechanics.read_kinds(lab.game, text) for text in bar))
    more_metrics = lab.metrics.find_all(metrics)
    others, notes = _other_counts(lab.game)
    with lab.open(deep=bool(deep), bar=asked):
        stronger = skill.stronger_agents(lab) if deep else []
        main_experiment = lab.measured("main", lab.game, lab.main_size(MAIN), surveys_kinds=True)
        seat_experiments = [main_experiment, *_seat_experiments(lab, others, stronger)]
        experiments = [*seat_experiments, *(skill.ladder_experiments(lab, stronger, LADDER) if deep else [])]
        later = min(
            lab.effort * (CONFIRMATION + MECHANICS), len(lab.game.action_kinds) * main_experiment.seconds
        )
        lab.expected_seconds = sum(experiment.seconds for experiment in experiments) + later
        lab.expected_seconds += min(lab.effort * openings.SECONDS, main_experiment.seconds)
        played = lab.play(experiments)
        main, tables = played[0], seats.seat_tables(played[: len(seat_experiments)])
        body = {
            **main.heading(),
            "seats": tables[0]["seats"],
            "seat_tables": tables,
            **_play_follow_ups(lab, main, tables[0], asked),
            "draws": draws.measure_draws(lab, main),
            "openings": None if lab.defaults.is_first_edition else openings.measure_openings(lab),
            "course": game_flow.measure_game_flow(main, lab.metrics.usual(), more_metrics),
            "luck": skill.measure_luck(main),
            "skill": skill.measure_ladder(played[len(seat_experiments) :]),
            "notes": notes,
        }
        return publish(lab, _describe(lab, body), body)
