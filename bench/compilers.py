"""The ways to compile a subject. A build's folder is named after one."""

from dataclasses import dataclass, replace

ASAN = "-fsanitize=address"
DICTIONARY = "bench.dictionary"  # Where, in its tree, a build may leave one for AFL++.
COVERAGE = "clang -fprofile-instr-generate -fcoverage-mapping"


@dataclass(frozen=True)
class Variant:
    command: str  # For the shell. {ours} is the path of pathsmith-cc.
    driver: str = "-fsanitize=fuzzer"  # What gives a harness its main. {main} is our archive.
    overrides: str = ""  # Flags that come last. CFLAGS cannot vary: autoconf's cache has it.

    def is_ours(self) -> bool:
        return "{ours}" in self.command

    def has_asan(self) -> bool:
        return ASAN in self.command


PLAIN = {
    "pathsmith-cc": Variant("{ours}"),
    "clang": Variant("clang"),
    "clang-coverage": Variant(COVERAGE),
    # Unoptimised, since a replay takes less time than the optimiser would.
    "clang-replay": Variant(COVERAGE, "replay.c", "-O0"),
    "clang-probe": Variant("clang", overrides="-O0"),
    # Unoptimised, so that each access of the source is made, in the function that has it.
    "clang-judge": Variant(f"clang -g {ASAN} -fsanitize=array-bounds", overrides="-O0"),
    "gcc": Variant("gcc -g", "{main}", "-O1"),
    "gcc-coverage": Variant("gcc --coverage", "{main}", "-O0"),
    "libfuzzer": Variant("clang -fsanitize=fuzzer-no-link"),
    "afl-clang-fast": Variant("afl-clang-fast"),
    "afl-clang-lto": Variant("afl-clang-lto"),
    "afl-dictionary": Variant(
        f'AFL_LLVM_DICT2FILE="$(dirname "$0")/{DICTIONARY}" afl-clang-fast'),
    "afl-cmplog": Variant("AFL_LLVM_CMPLOG=1 afl-clang-fast"),
}


def with_asan(name: str) -> str:
    return f"{name}-asan"


VARIANTS = PLAIN | {with_asan(name): replace(plain, command=f"{plain.command} {ASAN}")
                    for name, plain in PLAIN.items()}
