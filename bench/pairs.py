"""A library as it is and after an edit, built for Pathsmith and for libFuzzer."""

import re
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Optional, Sequence

import common
import sandbox
import subjects
from common import ROOT, Word
from compilers import ASAN, COVERAGE

HARNESSES = ROOT / "bench/harnesses"
FLAGS = ["-O2", "-g", "-w", "-fPIC", "-DCOMPARED", "-DFUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION",
         f"-I{HARNESSES}"]
FOR_LIBFUZZER = ["clang", f"{ASAN},fuzzer-no-link", "-D__PATHSMITH__", f"-I{ROOT}/include"]
VARIABLES = {"ASAN_OPTIONS": "symbolize=0:quarantine_size_mb=10:allocator_may_return_null=1:"
                             "malloc_context_size=2"}
LIMITS = ["-timeout=2", "-verbosity=0", "-detect_leaks=1"]


@dataclass(frozen=True)
class Sources:
    patterns: Sequence[str]
    flags: Sequence[str]
    unedited: Sequence[str] = ()  # Generated files, and those that are no part of the library.


SOURCES = {
    "cmark": Sources(["src/*.c"], ["-Isrc", "-Iout/src", "-DCMARK_STATIC_DEFINE"],
                     ["src/scanners.c"]),
    "jansson": Sources(["src/*.c"], ["-Isrc", "-Iout/include", "-Iout/private_include",
                                     "-DHAVE_CONFIG_H"]),
    "libexif": Sources(["libexif/*.c", "libexif/*/*.c"], ["-I."]),
}


class Library:
    """Its objects lie in a folder for each compiler."""

    def __init__(self, name: str, build: Path) -> None:
        self.name, self.sources = name, SOURCES[name]
        self.subject = subjects.build(name, subjects.PROBE, build)
        self.tree = self.subject.tree
        self.home = self.tree.parent / f"{name}.pairs"
        self.home.mkdir(exist_ok=True)
        self.files = sorted(str(file.relative_to(self.tree)) for pattern in self.sources.patterns
                            for file in self.tree.glob(pattern) if file.name != "main.c")
        self.ours = f"ours-{subjects.digest(build / 'bin/pathsmith-cc')[:8]}"
        self.compilers: dict[str, Sequence[Word]] = {
            "libfuzzer": FOR_LIBFUZZER, self.ours: [build / "bin/pathsmith-cc", ASAN],
            "coverage": [*COVERAGE.split(), f"-I{ROOT}/include"]}

    def compile(self, compiler: str, source: Path, beside: str, target: Path) -> bool:
        """`beside` is the file that it stands for, whose neighbours it may include."""
        target.parent.mkdir(parents=True, exist_ok=True)
        return target.exists() or subprocess.run(
            [*map(str, self.compilers[compiler]), *FLAGS, *self.sources.flags,
             f"-I{Path(beside).parent}", "-c", source, "-o", target],
            cwd=self.tree, capture_output=True).returncode == 0

    def objects(self, compiler: str) -> dict[str, Path]:
        made = {file: self.home / compiler / f"{file}.o" for file in [*self.files, "harness.c"]}
        for file, target in made.items():
            source = HARNESSES / f"{self.name}.c" if file == "harness.c" else Path(file)
            if not self.compile(compiler, source, file, target):
                raise SystemExit(f"{self.name}: {compiler} does not compile {file}")
        return made

    def link_side(self, side: str, objects: Sequence[Path], target: Path) -> None:
        entries = {"LLVMFuzzerTestOneInput": f"test_{side}"}
        if "LLVMFuzzerInitialize" in (HARNESSES / f"{self.name}.c").read_text():
            entries["LLVMFuzzerInitialize"] = f"initialise_{side}"
        script = target.with_suffix(".map")
        script.write_text(f"{{ global: {'; '.join(entries.values())}; local: *; }};")
        common.call(["clang", "-shared", ASAN, *objects, f"-Wl,--version-script={script}",
                     *(f"-Wl,--defsym={new}={old}" for old, new in entries.items()),
                     f"-Wl,-soname,{target.name}", "-lm", "-o", target], self.home)

    def prepare(self) -> None:
        """`pair` finds libnew.so in its current folder. Here that is the library unedited."""
        objects = list(self.objects("libfuzzer").values())
        for side in ("old", "new"):
            self.link_side(side, objects, self.home / f"lib{side}.so")
        common.call(["clang", "-O2", "-c", HARNESSES / "pair.c"], self.home)
        common.call(["clang", f"{ASAN},fuzzer", "pair.o", "-L.", "-lold", "-lnew", "-rdynamic",
                     "-Wl,-rpath,.", f"-Wl,-rpath,{self.home}", "-o", "pair"], self.home)
        self.link_ours(list(self.objects(self.ours).values()), self.home / "old")

    def link_ours(self, objects: Sequence[Path], target: Path) -> None:
        common.call([*self.compilers[self.ours], "-fsanitize=fuzzer", *objects, "-lm",
                     "-o", target], self.home)

    def covered_lines(self, corpus: Path) -> dict[str, set[int]]:
        """By llvm-cov, for each file that may be edited."""
        common.call([*COVERAGE.split(), HARNESSES / "replay.c", *self.objects("coverage").values(),
                     "-lm", "-o", "covering"], self.home)
        for stale in self.home.glob("*.profraw"):
            stale.unlink()
        common.output(sandbox.confined(["./covering", *corpus.iterdir()], self.home), self.home,
                      LLVM_PROFILE_FILE="%m.profraw")
        common.call(["llvm-profdata", "merge", *self.home.glob("*.profraw"), "-o", "merged"],
                    self.home)
        listing = common.output(["llvm-cov", "export", "-format=lcov", "-instr-profile=merged",
                                 "covering"], self.home)
        return {file: {int(line) for line in re.findall(r"^DA:(\d+),[1-9]", record, re.M)}
                for record in listing.split("end_of_record") for file in self.files
                if f"/{file}\n" in record and file not in self.sources.unedited}

    def agrees(self, folder: Path, inputs: Sequence[Path]) -> bool:
        """Whether the library in `folder` does as the old one on them all, and neither fails."""
        command = sandbox.confined([self.home / "pair", *LIMITS, *inputs], folder)
        return subprocess.run([str(word) for word in command], cwd=folder, capture_output=True,
                              env=VARIABLES).returncode == 0


@dataclass(frozen=True)
class Edited:
    """Its folder has the edited file, `diff`, and the builds."""
    library: Library
    file: str
    line: int
    folder: Path

    def objects(self, compiler: str) -> Optional[list[Path]]:
        """None if the edit does not compile."""
        own = self.folder / f"{compiler}.o"
        if not self.library.compile(compiler, self.folder / self.file, self.file, own):
            return None
        return list({**self.library.objects(compiler), self.file: own}.values())

    def build_for_libfuzzer(self) -> bool:
        objects = self.objects("libfuzzer")
        if objects:
            self.library.link_side("new", objects, self.folder / "libnew.so")
        return objects is not None

    def build_ours(self) -> None:
        self.library.link_ours(self.objects(self.library.ours) or [], self.folder / "new")

    def is_exposed_by(self, test: Path) -> bool:
        """The judge is libFuzzer's build. An input that the old library fails proves nothing."""
        return not self.library.agrees(self.folder, [test]) \
            and self.library.agrees(self.library.home, [test])
