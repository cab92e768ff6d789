"""HTML from the package's Jinja templates and Markdown files. Values are always escaped."""

from functools import lru_cache
from pathlib import Path
from typing import Any

import jinja2
from latex2mathml.converter import convert
from markdown_it import MarkdownIt
from markupsafe import Markup
from mdit_py_plugins.dollarmath import dollarmath_plugin

from somcore.checks import counted

PACKAGE = Path(__file__).parent


@lru_cache(maxsize=512)
def formula(latex: str) -> Markup:
    """Typeset our own LaTeX as MathML, which browsers draw without a download."""
    return Markup(convert(rf"\displaystyle {latex}"))


_markdown = MarkdownIt("commonmark", {"html": False}).use(
    dollarmath_plugin, renderer=lambda latex, _: convert(latex)
)


@lru_cache(maxsize=128)
def markdown(text: str) -> Markup:
    return Markup(_markdown.render(text))


def inline(text: str) -> Markup:
    """Markdown within a line, such as a button's."""
    return Markup(_markdown.renderInline(text))


@lru_cache
def content(path: str) -> str:
    return (PACKAGE / path).read_text("utf-8")


def number(value: float, digits: int = 3) -> str:
    """A number to `digits` significant digits, with a proper minus and no needless exponent."""
    text = f"{value:,.0f}" if 10**digits - 0.5 <= abs(value) < 1e12 else f"{value + 0:.{digits}g}"
    return "missing" if value != value else text.replace("-", "−")


_environment = jinja2.Environment(
    loader=jinja2.FileSystemLoader(PACKAGE),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_environment.globals.update(zip=zip)
_environment.filters.update(
    counted=counted, formula=formula, inline=inline, markdown=markdown, number=number
)


def render(template: str, /, **values: Any) -> str:
    """Fill a template, named by its path in the package."""
    return _environment.get_template(template).render(values)
