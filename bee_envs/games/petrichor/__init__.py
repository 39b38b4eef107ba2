"""Petrichor with Honeybee: steer clouds, rain on crops and vote on the weather."""

from pathlib import Path

from bee_envs.engine import GameSpec, SearchHints
from bee_envs.games.petrichor import (
    actions,
    captions,
    choices,
    components,
    deal,
    heuristic,
    hidden,
    invariants,
    observation,
    position,
    render,
    rules,
    schema,
    state,
)

SPEC = GameSpec(
    name="petrichor",
    title="Petrichor with Honeybee",
    credit="David Chircop and Dávid Turczi (Mighty Boards)",
    players=range(1, actions.MAX_SEATS + 1),
    state=state.PetrichorState,
    rules=state.PetrichorRules,
    observation=observation.PetrichorObservation,
    options=components.PetrichorOptions,
    components=components.PetrichorComponents,
    components_file=Path(__file__).with_name("components.toml"),
    fill_rules=components.fill_rules,
    actions=lambda config: actions.ACTIONS,
    score_sources=state.SCORE_SOURCES,
    endings=state.ENDINGS,
    longest_game=components.longest_game,
    setup_draws=position.setup_draws,
    set_up=deal.set_up,
    list_actions=choices.list_actions,
    decide=rules.decide,
    resolve_chance=rules.resolve_chance,
    is_automatic=choices.is_automatic,
    observe=observation.observe,
    resample=hidden.resample,
    estimate=heuristic.estimate,
    search=SearchHints(
        beam=32, rollout_beam=2, candidates=8, rounds=1.5, lead_scale=10, simulations=260, greedy_ms=2.5
    ),
    position=schema.PetrichorPosition,
    to_dict=position.to_dict,
    check_position=invariants.check_position,
    from_dict=position.from_dict,
    draw_text=captions.draw_text,
    draw_svg=render.draw_svg,
)
