"""Builds the subjects, each with any compiler, and again when that compiler changes."""

import hashlib
import shlex
import shutil
from dataclasses import dataclass
from pathlib import Path

import compilers
import debian
import weaken
from applications import APPLICATIONS
from common import ROOT, call, output, shell_seconds
from faulty import FAULTY
from libraries import LATER, LIBRARIES, VERIFYING
from programs import PROGRAMS
from recipe import Subject

SUBJECTS = {**PROGRAMS, **LIBRARIES, **LATER, **VERIFYING, **FAULTY, **APPLICATIONS}
# What a build has for CC. It notes the compiler's own CPU time, apart from make's and libtool's.
WRAPPER = """#!/bin/bash
{command} "$@" {overrides}
status=$?
times >> "${{COMPILER_TIMES:-/dev/null}}"
exit $status
"""
PROBE = "clang-probe"
TEXT = "abc 12\nhello world 3.5\n"


@dataclass(frozen=True)
class Build:
    subject: Subject
    tree: Path
    variant: compilers.Variant

    def compiler(self) -> Path:
        return self.tree / "bench-cc"

    def set_compiler(self, command: str, overrides: str = "") -> None:
        self.compiler().write_text(WRAPPER.format(command=command, overrides=overrides))
        self.compiler().chmod(0o755)

    def shell(self, command: str, check: bool = True) -> None:
        driver = self.variant.driver.format(main=self.tree / "../../lib/pathsmith/libpathsmith.a")
        variables = {"CC": str(self.compiler()), "CFLAGS": "-O2", "DRIVER": driver,
                     "ANSWERS": str(self.tree / "bench.cache")}
        call(["sh", "-c", command], self.tree, variables, check)

    def compile_seconds(self) -> float:
        """The CPU time of all the compiler's runs in the last full make."""
        children = (self.tree / "bench.times").read_text().splitlines()[1::2]
        return shell_seconds(" ".join(children))

    def workplace(self) -> Path:
        """A small folder to run the program in."""
        return self.tree / "workplace"

    def command(self) -> list[str]:
        return [str(self.tree / self.subject.program), *self.subject.arguments]

    def pathsmith_arguments(self) -> list[str]:
        return [*self.subject.source, "-i", "seeds", "--", *self.command()]


def seed_of(subject: Subject, home: Path) -> bytes:
    if isinstance(subject.seed, str):
        return subject.seed.encode()
    package = debian.binary(subject.seed.package, home) if subject.seed.package \
        else debian.source(subject.package, home)
    return (package / subject.seed.path).read_bytes()


def unpack(build: Build) -> None:
    subject, home = build.subject, build.tree.parent
    shutil.rmtree(build.tree, ignore_errors=True)
    source = debian.upstream(subject.package, home) if subject.is_upstream \
        else debian.source(subject.package, home, subject.suite)
    shutil.copytree(source, build.tree, symlinks=True)
    (build.workplace() / "seeds").mkdir(parents=True)
    (build.workplace() / "seeds/seed").write_bytes(seed_of(subject, home))
    for file, text in {**subject.files, "workplace/text": TEXT}.items():
        (build.tree / file).write_text(text)


def plant_faults(name: str, target: Build, build_folder: Path) -> None:
    """The checks that fail on the seed are spared, so that it runs as it did."""
    if target.variant is compilers.VARIANTS[PROBE]:
        weaken.rewrite(target.tree, target.subject.weakened, weaken.TELLING)
        return
    probe = build(name, PROBE, build_folder)
    spared = weaken.failed(output([*probe.command(), "seeds/seed"], probe.workplace()))
    weaken.rewrite(target.tree, target.subject.weakened, weaken.WEAK, spared)


def configure(build: Build) -> None:
    """The first build of a package finds autoconf's answers, and the others reuse them."""
    shared, own = build.tree.parent / f"{build.subject.package}.cache", build.tree / "bench.cache"
    if shared.exists():
        own.write_text(shared.read_text().replace("@CC@", str(build.compiler())))
    build.shell(build.subject.configure)
    if own.exists():
        shared.write_text(own.read_text().replace(str(build.compiler()), "@CC@"))
    (build.tree / "bench.configured").touch()


def compile_all(build: Build) -> None:
    build.shell("rm -f bench.times bench.checked && find . -name '*.o' -delete -o -name '*.lo' "
                f'-delete && export COMPILER_TIMES="$PWD/bench.times" && {build.subject.make}')


def link(build: Build) -> None:
    build.shell(f"rm -f {build.subject.program} && {build.subject.make}")


def digest(*files: Path) -> str:
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()


def copy_harness(build: Build) -> list[Path]:
    """Returns the copies."""
    names = {"harness.c": build.subject.harness, "harness.h": "harness.h", "replay.c": "replay.c"}
    return [Path(shutil.copyfile(ROOT / "bench/harnesses" / original, build.tree / name))
            for name, original in names.items() if build.subject.harness]


def build(name: str, compiler: str, build_folder: Path) -> Build:
    """Builds a subject, as far as that is needed: again after a change to the compiler, and only
    the link after one to its runtime or to the harness. Remove BUILD/subjects to start afresh."""
    variant = compilers.VARIANTS[compiler]
    tree = (build_folder / "subjects").resolve() / f"{name}.{compiler}"
    result = Build(SUBJECTS[name], tree, variant)
    ours = build_folder / "bin/pathsmith-cc"
    command = variant.command.format(ours=shlex.quote(str(ours)))
    if not (tree / "bench.configured").exists():
        unpack(result)
        if result.subject.weakened:
            plant_faults(name, result, build_folder)
        # Plain clang answers a library's probes, so that every tool gets the same code.
        result.set_compiler("clang" if result.subject.harness else command)
        result.shell("true" if variant.is_ours() else result.subject.mend)
        configure(result)
    result.set_compiler(command, variant.overrides)

    runtime = sorted(filter(Path.is_file, build_folder.glob("lib/pathsmith/*")))
    tools = [digest(ours) if variant.is_ours() else digest(result.compiler()),
             digest(*copy_harness(result), *(runtime if variant.is_ours() else []))]
    stamp = tree / "bench.tools"
    used = stamp.read_text().split() if stamp.exists() else []
    if used != tools:
        stamp.unlink(missing_ok=True)
        (link if used[:1] == tools[:1] else compile_all)(result)
        stamp.write_text(" ".join(tools))
    return result
