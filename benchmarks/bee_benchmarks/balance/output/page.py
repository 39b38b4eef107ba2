"""A command's document as one page, which has no scripts and fetches nothing."""

import base64
from collections.abc import Callable, Iterable

import jinja2

from bee_benchmarks.balance import wording
from bee_benchmarks.balance.analyses.mechanics import test_of
from bee_benchmarks.balance.figures import MIN_DEALS, Document, is_found
from bee_benchmarks.balance.metrics import words
from bee_benchmarks.balance.output import charts


def _scale(figures: Iterable[Document], *marks: float) -> Callable[[float], str]:
    """Where a value falls on an axis that holds these figures' intervals and these marks, for CSS."""
    ends = [
        end for f in figures for end in (wording.value_of(f), f["ci_low"], f["ci_high"]) if end is not None
    ]
    low, high = min([*ends, *marks], default=0), max([*ends, *marks], default=0)
    return lambda value: f"{4 + 92 * (value - low) / (high - low) if high > low else 50:.1f}%"


def _as_image(svg: str) -> str:
    return "data:image/svg+xml;base64," + base64.b64encode(svg.encode()).decode()


def render(document: Document) -> str:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals |= {"wording": wording, "charts": charts, "scale": _scale, "min_deals": MIN_DEALS}
    environment.globals |= {"is_found": is_found, "test_of": test_of}
    environment.filters |= {"words": words, "image": _as_image, "typed": wording.typed}
    return environment.get_template(f"{document['kind']}.html").render(document)
