"""Planet Bee: buy groups of hex tiles with water, and grow an ecosystem under a dome."""

from pathlib import Path

from bee_envs.engine import GameSpec, SearchHints
from bee_envs.games.planet_bee import (
    actions,
    captions,
    components,
    heuristic,
    invariants,
    observation,
    position,
    render,
    rules,
    state,
)

SPEC = GameSpec(
    name="planet_bee",
    title="Planet Bee",
    players=range(2, state.MAX_SEATS + 1),
    state=state.PlanetBeeState,
    rules=state.PlanetBeeRules,
    observation=observation.PlanetBeeObservation,
    options=components.PlanetBeeOptions,
    components=components.PlanetBeeComponents,
    components_file=Path(__file__).with_name("components.toml"),
    fill_rules=components.fill_rules,
    actions=lambda config: actions.ACTIONS,
    score_sources=state.SCORE_SOURCES,
    endings=state.ENDINGS,
    longest_game=components.longest_game,
    lowest_score=components.lowest_score,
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
        beam=256, rollout_beam=1, candidates=6, rounds=1, lead_scale=15, simulations=80, greedy_ms=11
    ),
    position=invariants.PlanetBeePosition,
    to_dict=position.to_dict,
    check_position=invariants.check_position,
    from_dict=position.from_dict,
    draw_text=captions.draw_text,
    draw_svg=render.draw_svg,
)
