"""One-line edits of C, as in mutation testing, and others that change nothing."""

import difflib
import re
from dataclasses import dataclass
from typing import Callable, Iterator, Sequence

import weaken

# An operator has a space on either side in the code that is edited, which tells it from a sign.
SWAPS = {"<": ["<=", ">="], "<=": ["<", ">"], ">": [">=", "<="], ">=": [">", "<"], "==": ["!="],
         "!=": ["=="], "&&": ["||"], "||": ["&&"], "+": ["-"], "-": ["+"], "*": ["/"], "/": ["*"],
         "%": ["/"], "<<": [">>"], ">>": ["<<"], "&": ["|"], "|": ["&"], "+=": ["-="], "-=": ["+="],
         "|=": ["&="], "&=": ["|="]}
OPERATOR = r"(?<=\s)(" + "|".join(map(re.escape, SWAPS)) + r")(?=\s)"
NUMBER = r"(?<![\w.])(0[xX][0-9a-fA-F]+|[1-9]\d*|0)(?![\w.])"
STATEMENT = r"^\s*((?!return|goto|break|continue)[\w*>.\[\]-]+( ?\(.*\)| [-+|&]?= .*|\+\+|--));\s*$"
SIMPLE = r"[A-Za-z_][\w.]*(?:->\w+)*|\d+"
NEGATIONS = {"<": ">=", "<=": ">", ">": "<=", ">=": "<", "==": "!=", "!=": "=="}

# A pattern, whose first group is replaced; and what by.
Rule = tuple[str, Callable[[re.Match[str]], Sequence[str]]]
FAULTS: list[Rule] = [
    (OPERATOR, lambda found: SWAPS[found[1]]),
    (r"(\+\+|--)", lambda found: ["--" if found[1] == "++" else "++"]),
    (NUMBER, lambda found: [f"({found[1]} + 1)", f"({found[1]} - 1)"]),
    (STATEMENT, lambda found: ["(void)0"]),
]
HARMLESS: list[Rule] = [
    (rf"(?:\(|&& |\|\| )(({SIMPLE}) (<|<=|>|>=|==|!=) ({SIMPLE}))(?=\)| &&| \|\|)",
     lambda found: [f"!({found[2]} {NEGATIONS[found[3]]} {found[4]})"]),
    (NUMBER, lambda found: [f"({found[1]} + 2 - 2)"]),
    (STATEMENT, lambda found: [f"do {{ {found[1]}; }} while (0)", f"/* As ever. */\n{found[1]}"]),
]


@dataclass(frozen=True)
class Site:
    """A part of a line, and what it may become."""
    file: str
    line: int
    start: int
    end: int
    replacements: Sequence[str]

    def apply(self, source: str, replacement: str) -> str:
        lines = source.split("\n")
        old = lines[self.line - 1]
        lines[self.line - 1] = old[:self.start] + replacement + old[self.end:]
        return "\n".join(lines)


def sites(file: str, source: str, lines: set[int], rules: Sequence[Rule]) -> Iterator[Site]:
    code = weaken.TEXT.sub(lambda text: re.sub(r"[^\n]", "_" if text[0][0] in "\"'" else " ",
                                               text[0]), source)
    for number, line in enumerate(code.split("\n"), 1):
        if number not in lines or line.lstrip().startswith("#"):
            continue
        written = source.split("\n")[number - 1]
        for pattern, replace in rules:
            for found in re.finditer(pattern, line):
                keeps_text = found[0] == written[found.start():found.end()]
                if keeps_text or rules is FAULTS:
                    yield Site(file, number, found.start(1), found.end(1), replace(found))


def diff(file: str, old: str, new: str) -> str:
    return "".join(difflib.unified_diff(old.splitlines(True), new.splitlines(True),
                                        f"a/{file}", f"b/{file}"))
