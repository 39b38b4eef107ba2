"""SVG to pixels. Needs the `render` extra."""

import io

import numpy as np

from bee_envs.engine import Array
from bee_envs.engine.errors import import_extra


def to_png(svg: str, zoom: float = 1) -> bytes:
    resvg = import_extra("resvg_py", "render")
    return bytes(resvg.svg_to_bytes(svg_string=svg, background="white", zoom=zoom))


def to_rgb(svg: str, size: tuple[int, int] | None = None) -> Array:
    """A uint8 array of height × width × 3. With a (width, height), the picture is fitted into that."""
    image = import_extra("PIL.Image", "render").open(io.BytesIO(to_png(svg))).convert("RGB")
    if size is not None and image.size != size:
        image = import_extra("PIL.ImageOps", "render").pad(image, size, color="white", centering=(0.5, 0))
    return np.array(image)
