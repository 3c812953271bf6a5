#!/usr/bin/env python3
"""Has `pathsmith unit` write tests for six of Debian's libraries, and judges each file: its
branches by llvm-cov, its warnings, ten runs under the sanitizers, and one-line changes. With
--own it measures each library's own test suite instead."""

import json
import random
import re
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Sequence

import common
import debian
import edits
import sandbox
from common import Word
from compilers import COVERAGE

SANITIZERS = ["-g", "-fsanitize=address,undefined", "-fno-sanitize-recover=all"]
CMAKE = "cmake -S {} -B out"
CTEST = ("cmake -S {} -B own -DCMAKE_BUILD_TYPE=None {} && cmake --build own && "
         "(ctest --test-dir own || true)")


@dataclass(frozen=True)
class Recipe:
    package: str
    header: str
    sources: Sequence[str]
    flags: Sequence[str]
    configure: str = "true"
    suite: str = CTEST.format(".", "")


RECIPES = {
    "cjson": Recipe("cjson", "cJSON.h", ["cJSON.c"], ["-lm"],
                    suite=CTEST.format(".", "-DENABLE_CUSTOM_COMPILER_FLAGS=OFF")),
    "jansson": Recipe("jansson", "src/jansson.h", ["src/*.c"],
                      ["-Isrc", "-Iout/include", "-Iout/private_include", "-DHAVE_CONFIG_H", "-lm"],
                      CMAKE.format(".") + " -DJANSSON_BUILD_DOCS=OFF",
                      CTEST.format(".", "-DJANSSON_BUILD_DOCS=OFF")),
    "cmark": Recipe("cmark", "src/cmark.h", ["src/[!m]*.c", "src/man.c"],
                    ["-Isrc", "-Iout/src", "-DCMARK_STATIC_DEFINE"], CMAKE.format(".")),
    "expat": Recipe("expat", "expat/lib/expat.h",
                    ["expat/lib/xmlparse.c", "expat/lib/xmlrole.c", "expat/lib/xmltok.c"],
                    ["-Iout", "-Iexpat/lib"], CMAKE.format("expat"),
                    CTEST.format("expat", "-DEXPAT_BUILD_DOCS=OFF")),
    "libyaml": Recipe("libyaml", "include/yaml.h", ["src/*.c"],
                      ["-Iinclude", "-Iout/include", "-DHAVE_CONFIG_H"], CMAKE.format(".")),
    "zlib": Recipe("zlib", "zlib.h", ["*.c"], ["-I.", "-DHAVE_UNISTD_H"],
                   suite="./configure --static && make teststatic infcover && ./infcover"),
}


class Library:
    def __init__(self, name: str, build: Path) -> None:
        self.recipe = RECIPES[name]
        self.tree = build / f"subjects/{name}.unit"
        if not self.tree.exists():
            shutil.copytree(debian.upstream(self.recipe.package, build / "subjects"), self.tree)
            common.call(["sh", "-c", self.recipe.configure], self.tree)
        self.sources = sorted(str(path.relative_to(self.tree)) for pattern in self.recipe.sources
                              for path in self.tree.glob(pattern))
        self.tests = self.tree / "pathsmith-out/unit_test.c"

    def generate(self, build: Path, options: Sequence[Word]) -> None:
        shutil.rmtree(self.tests.parent, ignore_errors=True)
        (self.tree / "report.json").write_text(common.output(
            [build / "bin/pathsmith", "unit", "--json", *options, self.recipe.header, "--",
             *self.sources, *self.recipe.flags], self.tree))

    def objects(self, name: str, compiler: Sequence[str]) -> list[Path]:
        made = [self.tree / f"objects/{name}/{source}.o" for source in self.sources]
        for source, target in zip(self.sources, made):
            target.parent.mkdir(parents=True, exist_ok=True)
            if not target.exists():
                common.call([*compiler, "-w", *self.recipe.flags, "-c", source, "-o", target],
                            self.tree)
        return made

    def link(self, compiler: Sequence[str], inputs: Sequence[Word]) -> str:
        """Makes ./tests, and gives what the compiler says."""
        return subprocess.run([*compiler, *map(str, inputs), *self.recipe.flags, "-o", "tests.run"],
                              cwd=self.tree, capture_output=True, text=True, check=True).stderr

    def passes(self, **variables: str) -> bool:
        command = sandbox.confined(["timeout", "10", "./tests.run"], self.tree)
        command.insert(command.index("--bind"), "--tmpfs")
        command.insert(command.index("--bind"), "/tmp")  # For tmpfile.
        return subprocess.run([*map(str, command)], cwd=self.tree, capture_output=True,
                              env={"PATH": "/usr/bin", **variables}).returncode == 0


def cover(library: Library) -> tuple[int, int, dict[str, set[int]]]:
    """The branches that the tests cover, of how many, and the lines."""
    compiler = COVERAGE.split()
    library.link(compiler, [library.tests, *library.objects("coverage", compiler)])
    library.passes(LLVM_PROFILE_FILE="tests.profraw")
    common.call(["llvm-profdata", "merge", "tests.profraw", "-o", "merged"], library.tree)
    export = ["llvm-cov", "export", "-instr-profile=merged", "tests.run",
              "-ignore-filename-regex=unit_test"]
    totals = json.loads(common.output([*export, "-summary-only"], library.tree))
    branches = totals["data"][0]["totals"]["branches"]
    listing = common.output([*export, "-format=lcov"], library.tree)
    lines = {source: {int(line) for line in re.findall(r"^DA:(\d+),[1-9]", record, re.M)}
             for record in listing.split("end_of_record") for source in library.sources
             if f"/{source}\n" in record}
    return branches["covered"], branches["count"], lines


def run_own_suite(library: Library) -> Path:
    tree = library.tree.with_suffix(".own")
    if not tree.exists():
        shutil.copytree(debian.upstream(library.recipe.package, tree.parent), tree)
        common.call(["sh", "-c", library.recipe.suite], tree,
                    {"CC": COVERAGE, "CXX": COVERAGE.replace("clang", "clang++"),
                     "LLVM_PROFILE_FILE": f"{tree}/profiles/%m.profraw"})
        common.call(["llvm-profdata", "merge", *tree.glob("profiles/*"), "-o", "merged"], tree)
    return tree


def cover_by_own_suite(library: Library) -> tuple[int, int]:
    """Each test may have its own copy of a function, and those are joined. Of several functions
    that one piece of source makes, the best counts, as in llvm-cov."""
    tree = run_own_suite(library)
    names = {Path(source).name for source in library.sources}
    places: dict[tuple[str, int], dict[str, list[bool]]] = {}
    for program in tree.rglob("*"):
        if program.is_symlink() or not program.is_file() or program.suffix in (".o", ".a") or \
                b"__llvm_covmap" not in program.read_bytes():
            continue
        export = common.output(["llvm-cov", "export", "-instr-profile=merged", program], tree)
        for function in json.loads(export)["data"][0]["functions"]:
            file, (owner, _, name) = function["filenames"][0], function["name"].rpartition(":")
            if names & {Path(file).name, Path(owner).name}:
                copies = places.setdefault((Path(file).name, function["regions"][0][0]), {})
                taken = [count > 0 for branch in function["branches"] for count in branch[4:6]]
                copies[name] = list(map(max, taken, copies.get(name, taken)))
    return (sum(max(map(sum, copies.values())) for copies in places.values()),
            sum(max(map(len, copies.values())) for copies in places.values()))


def is_sound(library: Library) -> bool:
    """No compiler warns of the file, and each one's build passes ten times."""
    for name in "gcc", "clang":
        compiler = [name, *SANITIZERS]
        said = library.link([*compiler, "-O1", "-Wall", "-Wextra"],
                            [library.tests, *library.objects(name, compiler)])
        if "warning" in said or not all(library.passes() for _ in range(10)):
            return False
    return True


def count_caught(library: Library, lines: dict[str, set[int]], count: int) -> int:
    """Of so many changes that compile, drawn evenly from the places in covered code. The
    others are listed in the file `survivors`."""
    chance = random.Random(1)
    texts = {file: (library.tree / file).read_text(errors="replace") for file in lines}
    sites = [site for file in lines for site in edits.sites(file, texts[file], lines[file],
                                                            edits.FAULTS)]
    chance.shuffle(sites)
    compiler = ["gcc", *SANITIZERS]
    objects = dict(zip(library.sources, library.objects("gcc", compiler)))
    common.call([*compiler, *library.recipe.flags, "-c", library.tests], library.tree)
    survivors: list[str] = []
    left = count
    while left:
        site = sites.pop()
        edited = library.tree / Path(site.file).with_name("edited.mutant")
        edited.write_text(site.apply(texts[site.file], chance.choice(site.replacements)))
        try:
            library.link(compiler, ["-w", "unit_test.o", "-x", "c", edited, "-x", "none",
                                    *(path for file, path in objects.items() if file != site.file)])
        except subprocess.CalledProcessError:
            continue
        if library.passes():
            survivors.append(f"{site.file}:{site.line}\n")
        left -= 1
    (library.tree / "survivors").write_text("".join(sorted(survivors)))
    return count - len(survivors)


def describe(report: dict[str, Any]) -> str:
    unit = report["unit"]
    return (f"{unit['tests']} tests; {len(unit['left_out'])} of {unit['functions']} functions left "
            f"out; {len(report['findings'])} findings, {len(report.get('excused', []))} excused, "
            f"{len(unit['null_arguments'])} null arguments")


def main() -> None:
    parser = common.parser(__doc__)
    parser.add_argument("--time", default="5m", help="0 judges the files that are there")
    parser.add_argument("--seed", default="1")
    parser.add_argument("--changes", type=int, default=50, help="how many to make in each library")
    parser.add_argument("--quick", action="store_true", help="measure only the branches")
    parser.add_argument("--own", action="store_true", help="measure their own test suites")
    parser.add_argument("libraries", nargs="*", default=list(RECIPES))
    arguments = parser.parse_args()
    for name in arguments.libraries:
        library = Library(name, arguments.build)
        if arguments.own:
            covered, total = cover_by_own_suite(library)
            print(f"{name}: its own suite covers {covered} of {total} ({covered / total:.1%})",
                  flush=True)
            continue
        if arguments.time != "0":
            library.generate(arguments.build, ["-t", arguments.time, "--seed", arguments.seed])
        covered, total, lines = cover(library)
        print(f"{name}: {covered} of {total} branches ({covered / total:.1%});",
              describe(json.loads((library.tree / "report.json").read_text())), flush=True)
        if not arguments.quick:
            print(f"  {'sound' if is_sound(library) else 'NOT SOUND'}; caught",
                  count_caught(library, lines, arguments.changes), f"of {arguments.changes}",
                  flush=True)


if __name__ == "__main__":
    main()
