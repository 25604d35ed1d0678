"""Filling in the templates of resources/reports. No value becomes markup."""

from functools import cache
from typing import TYPE_CHECKING

from ovarian_desktop.locations import RESOURCES

if TYPE_CHECKING:
    import jinja2


def render(template: str, /, **values: object) -> str:
    return _environment().get_template(template).render(values)


@cache
def _environment() -> "jinja2.Environment":
    import jinja2  # Not before the first report: the exam screen starts without it.

    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(RESOURCES / "reports"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["kind"] = lambda block: type(block).__name__
    return environment
