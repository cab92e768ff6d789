"""HTML from the package's Jinja templates and Markdown files. Values are always escaped."""

import html
from functools import lru_cache
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import tostring

import jinja2
from latex2mathml.converter import convert_to_element
from markdown_it import MarkdownIt
from markupsafe import Markup
from mdit_py_plugins.dollarmath import dollarmath_plugin

from somcore.checks import counted

PACKAGE = Path(__file__).parent


def _mathml(latex: str) -> str:
    """latex2mathml's own text would let markup in a formula through, so its tree is written out."""
    tree = convert_to_element(latex)
    for element in tree.iter():
        element.text = element.text and html.unescape(element.text)
        for name in ("href", "style", "class"):
            element.attrib.pop(name, None)
    return tostring(tree, encoding="unicode")


@lru_cache(maxsize=512)
def formula(latex: str) -> Markup:
    """Typeset LaTeX as MathML, which browsers draw without a download."""
    return Markup(_mathml(rf"\displaystyle {latex}"))


def _parser() -> MarkdownIt:
    return MarkdownIt("commonmark", {"html": False}).use(
        dollarmath_plugin, renderer=lambda latex, _: _mathml(latex), allow_labels=False
    )


_markdown, _quoted_markdown = _parser(), _parser().disable(["image", "link", "autolink"])


@lru_cache(maxsize=128)
def markdown(text: str, is_quoted: bool = False) -> Markup:
    """Text that `is_quoted` may have come from anyone's file, so it fetches nothing."""
    return Markup((_quoted_markdown if is_quoted else _markdown).render(text))


def inline(text: str) -> Markup:
    """Markdown within a line, such as a button's. It has no links, and fetches nothing."""
    return Markup(_quoted_markdown.renderInline(text))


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
