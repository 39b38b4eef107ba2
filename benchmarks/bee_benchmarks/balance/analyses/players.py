"""What the reader must know of the players: how good learnt ones are, and whether one learnt other rules."""

import warnings

from bee_agents.networks.weights import OtherRulesWarning
from bee_benchmarks.balance.analyses.mechanics import contest
from bee_benchmarks.balance.figures import Document
from bee_benchmarks.balance.lab import Lab
from bee_benchmarks.balance.wording import OBSERVATION, Statement, counted, say

#: Of one core, for the match that shows the learnt players' strength.
SECONDS = 10


def measure_learning(lab: Lab) -> Document | None:
    """How the players were trained, and how those of the present rules do against `greedy`."""
    if lab.school is None:
        return None
    rival = lab.quick_greedy
    (games,) = lab.play([lab.side_experiment("against greedy", lab.game, [lab.entrant, rival], SECONDS)])
    match = {"opponent": rival.name, **contest(games)}
    return lab.school.describe() | {"trained": len(lab.school.folders), "strength": match}


def describe_learning(learning: Document | None) -> list[Statement]:
    if learning is None:
        return []
    start, match = "the shipped network" if learning["start_from"] else "nothing", learning["strength"]
    detail = (
        f"In all, {learning['trained']} players were trained from {start}, for "
        f"{counted(learning['steps'], 'step')} each. The intervals allow for how the players of one rule set "
        f"differ. Under the present rules they win {say(match['wins'], True)} of their games"
    )
    if "win_gap" in match:
        detail += f", which differs from {match['opponent']} by {say(match['win_gap'], True, True)}."
    else:
        detail += f" against {match['opponent']}."
    return [Statement(OBSERVATION, "players", "The players learnt these rules first", detail)]


def _describe_judge(lab: Lab) -> list[Statement]:
    if not lab.judged_other_rules:
        return []
    detail = (
        "The shipped network judges who is ahead, and it has not learnt these rules. A change in the "
        "comebacks, the changes of favourite or the deciding moment may then come from the judge. "
        "With --learn, each rule set is judged by its own players."
    )
    return [Statement(OBSERVATION, "players", "The judge of the winning chances learnt other rules", detail)]


def describe_other_rules(lab: Lab) -> list[Statement]:
    if not lab.other_rules:
        return _describe_judge(lab)
    detail = (
        f"{lab.other_rules[0]}. A result may then come from the player, and not from the rules. "
        "With --learn, players first learn each rule set"
    )
    warnings.warn(detail, OtherRulesWarning, stacklevel=4)
    return [Statement(OBSERVATION, "players", f"{lab.entrant.name} learnt other rules", f"{detail}.")]
