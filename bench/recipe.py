"""How to get, build, check and feed a subject. programs.py and libraries.py have the recipes."""

from dataclasses import dataclass, field
from typing import Sequence, Union

from debian import SUITE

# Debian's patches touch files from which others are generated. Equal times keep those as they are.
CONFIGURE = ("find . -type f -exec touch -r configure {} + && "
             "./configure --disable-nls --disable-dependency-tracking")
CACHED = '--cache-file="$ANSWERS"'  # Not for gawk, whose two configure scripts cannot share one.


@dataclass(frozen=True)
class Sample:
    """A file of the subject's source, or of a binary package if one is named."""
    path: str
    package: str = ""


@dataclass(frozen=True)
class Subject:
    package: str
    configure: str  # These three are shell commands, run with CC and CFLAGS set.
    make: str
    check: str  # Empty if there is no test suite.
    program: str
    arguments: Sequence[str]
    source: Sequence[str]  # Pathsmith's option for the input.
    seed: Union[str, Sample]
    files: dict[str, str] = field(default_factory=dict)
    libraries: Sequence[str] = ()  # Shared ones that hold code of the subject.
    mend: str = "true"  # What clang needs done to the source. Never for pathsmith-cc.
    harness: str = ""  # A library's file in harnesses/. The tree has it as harness.c.
    is_upstream: bool = False  # Without Debian's patches.
    suite: str = SUITE  # Debian's release. The seed is always from the usual one.
    weakened: Sequence[str] = ()  # Patterns of the files that lose some bounds checks.

    def max_bytes(self) -> int:
        return int(self.source[1])

    def input_name(self) -> str:
        """The file of a test that holds the input."""
        return self.source[0].lstrip("-")
