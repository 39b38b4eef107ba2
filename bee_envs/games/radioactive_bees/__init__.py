"""Radioactive Bees: stack tiles, and score when opponents cover your bees."""

from pathlib import Path

from bee_envs.engine import GameSpec, SearchHints
from bee_envs.games.radioactive_bees import (
    actions,
    components,
    heuristic,
    observation,
    position,
    render,
    rules,
    state,
)

SPEC = GameSpec(
    name="radioactive_bees",
    title="Radioactive Bees",
    credit="José L. Navas",
    players=range(1, state.MAX_SEATS + 1),
    state=state.RadioactiveState,
    rules=state.RadioactiveRules,
    observation=observation.RadioactiveObservation,
    options=components.RadioactiveOptions,
    components=components.RadioactiveComponents,
    components_file=Path(__file__).with_name("components.toml"),
    fill_rules=components.fill_rules,
    actions=lambda config: actions.name_actions(),
    score_sources=state.SCORE_SOURCES,
    endings=state.ENDINGS,
    longest_game=components.longest_game,
    setup_draws=position.setup_draws,
    set_up=rules.set_up,
    list_actions=rules.list_actions,
    decide=rules.decide,
    resolve_chance=rules.resolve_chance,
    is_automatic=rules.is_automatic,
    observe=observation.observe,
    resample=rules.resample,
    estimate=heuristic.estimate,
    search=SearchHints(
        beam=actions.MAX_TILES * actions.ROTATIONS,
        rollout_beam=2,
        candidates=8,
        rounds=5,
        lead_scale=8,
        simulations=220,
        greedy_ms=0.15,
    ),
    position=position.RadioactivePosition,
    to_dict=position.to_dict,
    check_position=position.check_position,
    from_dict=position.from_dict,
    draw_text=render.draw_text,
    draw_svg=render.draw_svg,
)
