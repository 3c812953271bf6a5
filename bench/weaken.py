"""Plants faults in a source tree, by switching off bounds checks that are drawn at random."""

import random
import re
from pathlib import Path
from typing import Iterator, Sequence

SHARE, LEAST_DRAWN = 1 / 4, 12
# Comments and literals, in which nothing is to be found.
TEXT = re.compile(r"""/\*.*?\*/|//[^\n]*|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'""", re.S)
ORDERING = re.compile(r"(?<![-<>])[<>](?![<>])")
MAY_ACT = re.compile(r"\+\+|--|(?<![<>=!])=(?!=)|\b(?!sizeof)\w+\s*\(|#")
GIVES_UP = re.compile(r"\s*(\{[^{}]*?|[^;{}]*?)\b(return|goto|\w*_error)\b")

# What becomes of a drawn check's condition. A weak one must leave no branch for a tool to aim at.
WEAK = "0 && ({condition})"
TELLING = '({condition}) && __builtin_printf("check {number} fails\\n")'


def checks(source: str) -> Iterator[slice]:
    """The conditions of each `if` that only compares, by order, and then gives up."""
    code = TEXT.sub(lambda text: " " * len(text[0]), source)
    for opening in re.finditer(r"(?<!#)\bif\s*\(", code):
        end, depth = opening.end(), 1
        while depth and end < len(code):
            depth += {"(": 1, ")": -1}.get(code[end], 0)
            end += 1
        condition = slice(opening.end(), end - 1)
        if ORDERING.search(code[condition]) and not MAY_ACT.search(code[condition]) \
                and GIVES_UP.match(code, end):
            yield condition


def drawn(tree: Path, patterns: Sequence[str]) -> list[tuple[Path, slice]]:
    """The draw depends on nothing but the source. A file's later checks come first."""
    every = [(file, condition)
             for file in sorted(file for pattern in patterns for file in tree.glob(pattern))
             for condition in reversed(list(checks(file.read_text("latin-1"))))]
    count = min(max(round(len(every) * SHARE), LEAST_DRAWN), len(every))
    return [every[index] for index in sorted(random.Random(1).sample(range(len(every)), count))]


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
