"""Reads the project's Markdown pages: their links, anchors and commands."""

import re
import shlex
from collections import Counter
from functools import cache
from itertools import dropwhile, groupby

from markdown_it import MarkdownIt

from tests.needs import ROOT

MANUAL = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
PAGES = [*MANUAL, ROOT / "CHANGELOG.md", *ROOT.glob("[bt]*/**/README.md")]


@cache
def _tokens(page):
    blocks = MarkdownIt().enable("table").parse(page.read_text("utf-8"))
    return [token for block in blocks for token in (block, *(block.children or ()))]


def links(page):
    """Yield the target of each link and image, with the code that is its text, if any."""
    tokens = _tokens(page)
    for at, token in enumerate(tokens):
        if token.type == "image":
            yield token.attrs["src"], ""
        elif token.type == "link_open":
            text = tokens[at + 1]
            yield token.attrs["href"], text.content if text.type == "code_inline" else ""


def anchors(page):
    """Yield the anchors that GitHub gives the headings."""
    tokens, seen = _tokens(page), Counter()
    for at, token in enumerate(tokens):
        if token.type == "heading_open":
            text = "".join(part.content for part in tokens[at + 1].children)
            slug = re.sub(r"[^\w\- ]", "", text.lower()).replace(" ", "-")
            yield f"{slug}-{seen[slug]}" if seen[slug] else slug
            seen[slug] += 1


def mentions(page):
    """Return the arguments of each `forecue ...` in running text, which may be a synopsis."""
    spans = (token.content for token in _tokens(page) if token.type == "code_inline")
    return [shlex.split(span)[1:] for span in spans if span.startswith("forecue ")]


def examples(page):
    """Yield the arguments of each forecue command in the page's code blocks, in order."""
    for token in _tokens(page):
        if token.type == "fence" and token.info in ("", "sh", "console"):
            for line in token.content.replace("\\\n", " ").splitlines():
                if re.match(r"(\$ )?(\w+=\S+ )*(forecue|docker compose exec) ", line):
                    yield from _commands(line)


def _commands(line):
    words = shlex.split(line, comments=True)
    for is_operator, command in groupby(words, {"&&", "&", "|", ">"}.__contains__):
        if not is_operator and (called := list(dropwhile("forecue".__ne__, command))):
            yield called[1:]
