"""The render modes: text, pixels and a window."""

import functools
from typing import Any

from bee_envs.drawing.pixels import to_rgb
from bee_envs.engine import Array, Game, State, unknown
from bee_envs.support.errors import import_extra

RENDER_MODES = ("ansi", "rgb_array", "human")
FRAMES_PER_SECOND = 4


def render_metadata() -> dict[str, Any]:
    return {"render_modes": list(RENDER_MODES), "render_fps": FRAMES_PER_SECOND}


class Screen:
    """Draws one seat's view of a state in one render mode."""

    def __init__(self, game: Game, mode: str | None) -> None:
        if mode is not None and mode not in RENDER_MODES:
            raise unknown("render_mode", mode, RENDER_MODES)
        self.game = game
        self.mode = mode
        self._clock: Any = None  # set while the window is open

    @functools.cached_property
    def _size(self) -> tuple[int, int]:
        """Every frame is fitted to an opening's picture, with even sides, as video encoders need."""
        height, width, _ = to_rgb(self.game.new_state(0).render("svg")).shape
        return width + width % 2, height + height % 2

    def pixels(self, state: State, seat: int) -> Array:
        return to_rgb(state.render("svg", seat), self._size)

    def draw(self, state: State, seat: int) -> Any:
        """The text or the pixels; None with a window, or with no render mode."""
        if self.mode == "ansi":
            return state.render("ansi", seat)
        if self.mode == "rgb_array":
            return self.pixels(state, seat)
        if self.mode == "human":
            self._show(self.pixels(state, seat))
        return None

    def _show(self, frame: Array) -> None:
        pygame = import_extra("pygame", "render")
        pygame.display.init()
        window = pygame.display.get_surface()
        if window is None or window.get_size() != self._size:
            window = pygame.display.set_mode(self._size)
        pygame.display.set_caption(self.game.spec.title)
        window.blit(pygame.surfarray.make_surface(frame.swapaxes(0, 1)), (0, 0))
        pygame.event.pump()
        pygame.display.flip()
        self._clock = self._clock or pygame.time.Clock()
        self._clock.tick(FRAMES_PER_SECOND)

    def close(self) -> None:
        if self._clock is not None:
            self._clock = None
            import_extra("pygame", "render").display.quit()

    def __reduce__(self) -> tuple[Any, ...]:
        return Screen, (self.game, self.mode)
