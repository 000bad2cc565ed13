"""Fill a report's template. Everything is escaped, and the page can load nothing from outside."""

import base64
import hashlib
import io
from contextlib import AbstractContextManager
from functools import cache
from typing import TYPE_CHECKING, Any

import jinja2
from markupsafe import Markup

from lfitx._core import text
from lfitx._pages.wording import amount
from lfitx._version import __version__

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def render(template: str, *, script: str | None = None, **context: Any) -> str:
    """Fill a template that extends base.html, and is named by its path inside lfitx.

    ``script`` names a file in that way too. The page's policy lets that script run and no other.
    """
    environment = _environment()
    assert environment.loader is not None
    code = environment.loader.get_source(environment, script)[0] if script else ""
    digest = base64.b64encode(hashlib.sha256(code.encode()).digest()).decode()
    return environment.get_template(template).render(
        script=Markup(code), script_hash=digest, version=__version__, **context
    )


def framed(title: str, page: str) -> str:
    """Show a page in a notebook. A frame keeps the page's styles and the notebook's apart."""
    frame = '<iframe title="{}" sandbox="allow-scripts" style="{}" srcdoc="{}"></iframe>'
    return str(Markup(frame).format(title, "width:100%;height:44rem", page))


def plain_text() -> AbstractContextManager[None]:
    """Draw labels as they are written. Matplotlib would read ``$x^2$`` as mathematics."""
    import matplotlib

    return matplotlib.rc_context({"text.parse_math": False, "text.usetex": False})


def image(figure: "Figure", description: str) -> Markup:
    """Embed a figure as an SVG image, with the same bytes on every run."""
    import matplotlib

    buffer = io.BytesIO()
    with plain_text(), matplotlib.rc_context({"svg.hashsalt": "lfitx", "svg.fonttype": "none"}):
        figure.savefig(buffer, format="svg", metadata={"Date": None, "Creator": None})
    data = base64.b64encode(buffer.getvalue()).decode()
    return Markup('<img src="data:image/svg+xml;base64,{}" alt="{}">').format(data, description)


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.ChoiceLoader(
            [jinja2.PackageLoader("lfitx._pages"), jinja2.PackageLoader("lfitx", "")]
        ),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(amount=amount, figure=text.figure, printable=text.printable)
    environment.globals["image"] = image
    return environment
