"""Pollen: Bees and Bumblebees compete for five flowers, with hidden hands and secret objectives."""

from pathlib import Path

from bee_envs.engine import GameSpec, SearchHints
from bee_envs.games.pollen import (
    actions,
    choices,
    components,
    heuristic,
    observation,
    position,
    render,
    rules,
    state,
    worlds,
)

SPEC = GameSpec(
    name="pollen",
    title="Pollen",
    credit="Alexandre Droit (Jeux Opla)",
    players=range(state.SEATS, state.SEATS + 1),
    state=state.PollenState,
    rules=state.PollenRules,
    observation=observation.PollenObservation,
    options=components.PollenOptions,
    components=components.PollenComponents,
    components_file=Path(__file__).with_name("components.toml"),
    fill_rules=components.fill_rules,
    actions=lambda config: actions.name_actions(),
    score_sources=state.SCORE_SOURCES,
    endings=state.ENDINGS,
    longest_game=components.longest_game,
    setup_draws=position.setup_draws,
    set_up=rules.deal_round,
    list_actions=choices.list_actions,
    decide=rules.decide,
    resolve_chance=rules.resolve_chance,
    observe=observation.observe,
    resample=worlds.resample,
    estimate=heuristic.estimate,
    search=SearchHints(
        beam=128, rollout_beam=2, candidates=8, rounds=1.5, lead_scale=2, simulations=1000, greedy_ms=0.13
    ),
    position=position.PollenPosition,
    to_dict=position.to_dict,
    check_position=position.check_position,
    from_dict=position.from_dict,
    draw_text=render.draw_text,
    draw_svg=render.draw_svg,
)
