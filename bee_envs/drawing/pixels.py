"""SVG to pixels. Needs the `render` extra."""

import io
import os
from collections.abc import Callable, Sequence

import numpy as np

from bee_envs.engine import Array
from bee_envs.support.errors import import_extra
from bee_envs.support.files import replacing

FRAME_MS = 700
LAST_FRAME_MS = 4000


def to_png(svg: str, zoom: float = 1) -> bytes:
    """The bytes of a PNG of an SVG document, on white, at `zoom` pixels a unit."""
    resvg = import_extra("resvg_py", "render")
    return bytes(resvg.svg_to_bytes(svg_string=svg, background="white", zoom=zoom))


def to_rgb(svg: str, size: tuple[int, int] | None = None) -> Array:
    """A uint8 array of height × width × 3. With a (width, height), the picture is fitted into that."""
    image = import_extra("PIL.Image", "render").open(io.BytesIO(to_png(svg))).convert("RGB")
    if size is not None and image.size != size:
        image = import_extra("PIL.ImageOps", "render").pad(image, size, color="white", centering=(0.5, 0))
    return np.array(image)


def write_gif(
    path: str | os.PathLike[str], pictures: Sequence[str], report: Callable[[float, float], None]
) -> None:
    """SVG pictures as the frames of a looping GIF, which has the first one's size and rests on the last."""
    images = import_extra("PIL.Image", "render")
    height, width, _ = to_rgb(pictures[0]).shape
    times = [FRAME_MS] * (len(pictures) - 1) + [LAST_FRAME_MS]
    frames = []
    with replacing(path) as temporary, temporary.open("wb") as file:
        for picture in pictures:
            frame = images.fromarray(to_rgb(picture, (width, height)))
            frames.append(frame.quantize(method=images.Quantize.FASTOCTREE))
            report(len(frames), len(pictures))
        frames[0].save(file, "GIF", save_all=True, append_images=frames[1:], duration=times, loop=0)
