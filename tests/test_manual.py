"""Every link in the manual leads somewhere, and every link into the app opens without a warning."""

import re
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[1]
DOCS = sorted((ROOT / "docs").glob("*.md"))
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", ROOT / "assets/course/README.md", *DOCS]
APP = "http://localhost:5006/app"


def tokens(page):
    return MarkdownIt().enable("table").parse(page.read_text("utf-8"))


def inline(page):
    return [child for token in tokens(page) for child in token.children or ()]


def links(page):
    targets = (it.attrs.get("href") or it.attrs.get("src") for it in inline(page))
    return [unquote(target) for target in targets if target]


def anchors(page):
    """As GitHub makes them from the headings."""
    found = tokens(page)
    titles = (found[at + 1].content for at, it in enumerate(found) if it.type == "heading_open")
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


def files_linked_from(page):
    """Each file with its anchor."""
    relative = (it for it in map(urlsplit, links(page)) if not it.scheme)
    return [((page.parent / (it.path or page.name)).resolve(), it.fragment) for it in relative]


def app_queries(page):
    """Of whole links, and of those in code such as `?net=iris`."""
    whole = [urlsplit(it).query for it in links(page) if it.startswith(APP)]
    code = (it.content for it in [*inline(page), *tokens(page)] if it.markup.startswith("`"))
    return whole + [found[1] for it in code if (found := re.fullmatch(r"(?:/app)?\?(\S+)\s*", it))]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_each_file_and_heading_that_is_linked_exists(page):
    for file, anchor in files_linked_from(page):
        assert file.exists()
        assert not anchor or anchor in anchors(file)


def test_the_readme_lists_every_page_and_every_image_is_shown():
    assert {it.resolve() for it in DOCS} <= {file for file, _ in files_linked_from(PAGES[0])}
    linked = {file for page in PAGES for file, _ in files_linked_from(page)}
    images = (ROOT / "docs" / "images").glob("[!.]*")
    assert {it.resolve() for it in images} <= linked


@pytest.mark.parametrize("query", sorted({it for page in PAGES for it in app_queries(page)}))
def test_a_link_into_the_app_opens_without_a_warning(course, session, query):
    tab = session(query)
    assert not tab.warnings
    if step := re.search(r"\bstep=(\d+)", query):
        assert tab.bench.step == int(step[1])
