"""Queenz: pick orchids from a garden, and plant them on pentomino fields."""

from pathlib import Path

from bee_envs.engine import GameSpec, SearchHints
from bee_envs.games.queenz import actions, components, heuristic, observation, position, render, rules, state

SPEC = GameSpec(
    name="queenz",
    title="Queenz",
    credit="Bruno Cathala and Johannes Goupy (Mandoo Games)",
    players=range(2, state.MAX_SEATS + 1),
    state=state.QueenzState,
    rules=state.QueenzRules,
    observation=observation.QueenzObservation,
    options=components.QueenzOptions,
    components=components.QueenzComponents,
    components_file=Path(__file__).with_name("components.toml"),
    fill_rules=components.fill_rules,
    actions=lambda config: actions.name_actions(config.components.colours),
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
        beam=128,
        rollout_beam=12,
        candidates=8,
        rounds=1.5,
        lead_scale=8,
        simulations=450,
        greedy_ms=1.2,
        champion_simulations=80,
        champion_rollout_beam=4,
        champion_trust=0.9,
    ),
    position=position.QueenzPosition,
    to_dict=position.to_dict,
    check_position=position.check_position,
    from_dict=position.from_dict,
    draw_text=render.draw_text,
    draw_svg=render.draw_svg,
)
