"""The fenced blocks of a page of the manual. docs/development.md says what their words mean."""

import re
import shlex
import textwrap
from typing import NamedTuple

FENCE = re.compile(r"^( *)```(.*)\n((?:.*\n)*?)\1```$", re.MULTILINE)


class Snippet(NamedTuple):
    language: str
    words: dict
    text: str


def snippets_of(page):
    found = []
    for _, heading, text in FENCE.findall(page):
        language, *words = shlex.split(heading) or [""]
        found.append(Snippet(language, dict(w.split("=", 1) for w in words), textwrap.dedent(text)))
    return found


def prose_of(page):
    return FENCE.sub("", page)
