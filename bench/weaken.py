"""Plants faults in a source tree, by switching off bounds checks that are drawn at random."""

import random
import re
from pathlib import Path
from typing import Iterator, Sequence

SHARE = 1 / 4
# Comments and literals, in which nothing is to be found.
TEXT = re.compile(r"""/\*.*?\*/|//[^\n]*|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'""", re.S)
ORDERING = re.compile(r"(?<![-<>])[<>](?![<>])")
GIVES_UP = re.compile(r"\s*(\{[^{}]*?|[^;{}]*?)\b(return|goto|\w*_error)\b")

# What becomes of a drawn check's condition.
WEAK = "({condition}) && 0"
TELLING = '({condition}) && __builtin_printf("check {number} fails\\n")'


def checks(source: str) -> Iterator[slice]:
    """The conditions of each `if` that compares by order, and then gives up."""
    code = TEXT.sub(lambda text: " " * len(text[0]), source)
    for opening in re.finditer(r"(?<!#)\bif\s*\(", code):
        end, depth = opening.end(), 1
        while depth and end < len(code):
            depth += {"(": 1, ")": -1}.get(code[end], 0)
            end += 1
        condition = slice(opening.end(), end - 1)
        if ORDERING.search(code[condition]) and "#" not in code[condition] \
                and GIVES_UP.match(code, end):
            yield condition


def drawn(tree: Path, patterns: Sequence[str]) -> Iterator[tuple[Path, slice]]:
    """The draw depends on nothing but the source. A file's later checks come first."""
    for file in sorted(file for pattern in patterns for file in tree.glob(pattern)):
        chance = random.Random(file.name)
        for condition in reversed(list(checks(file.read_text("latin-1")))):
            if chance.random() < SHARE:
                yield file, condition


def rewrite(tree: Path, patterns: Sequence[str], form: str, spared: Sequence[int] = ()) -> None:
    sources: dict[Path, str] = {}
    for number, (file, condition) in enumerate(drawn(tree, patterns)):
        source = sources.get(file) or file.read_text("latin-1")
        if number not in spared:
            sources[file] = source[:condition.start] \
                + form.format(condition=source[condition], number=number) + source[condition.stop:]
    for file, source in sources.items():
        file.write_text(source, "latin-1")


def failed(output: str) -> list[int]:
    """The checks that a build with TELLING ones has named."""
    return [int(number) for number in re.findall(r"check (\d+) fails", output)]
