"""The manual's pages, as the pieces that a reader would copy."""

import re
import shlex
from functools import cache
from pathlib import Path
from typing import NamedTuple

from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[2]
PAGES = sorted([*ROOT.glob("README.md"), *ROOT.glob("docs/*.md")])


class Block(NamedTuple):
    """A fenced block. `note` follows the language: `no-run`, or the name of a file to write."""

    language: str
    note: str
    text: str
    line: int


@cache
def _tokens(page):
    return MarkdownIt().enable("table").parse(page.read_text(encoding="utf-8"))


def _inline(page, kind):
    return [t for token in _tokens(page) for t in token.children or () if t.type == kind]


def blocks(page):
    return [
        Block(*token.info.partition(" ")[::2], token.content, token.map[0] + 1)
        for token in _tokens(page)
        if token.type == "fence"
    ]


def commands(page):
    """The words of every command in a shell block, and of every `tagspread ...` in the prose."""
    scripts = [block.text for block in blocks(page) if block.language == "sh"]
    scripts += [t.content for t in _inline(page, "code_inline") if t.content[:10] == "tagspread "]
    for script in scripts:
        lexer = shlex.shlex(re.sub(r"(?m)(^|\s)#\s.*|\\\n", " ", script), None, True, "|&;\n")
        lexer.whitespace, lexer.whitespace_split, lexer.commenters = " \t", True, ""
        words = []
        for word in [*lexer, ";"]:
            if word.strip("|&;\n"):
                words.append(word)
            elif words:
                yield words
                words = []


def links(page):
    found = [t.attrs["href"] for t in _inline(page, "link_open")]
    return found + [t.attrs["src"] for t in _inline(page, "image")]


def anchors(page):
    """The names that GitHub gives to the headings."""
    tokens = _tokens(page)
    titles = [tokens[n + 1].content for n, t in enumerate(tokens) if t.type == "heading_open"]
    return {re.sub(r"[^\w\- ]", "", title.lower()).replace(" ", "-") for title in titles}
