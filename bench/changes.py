#!/usr/bin/env python3
"""How many random one-line edits --diff and --against expose, beside a libFuzzer that compares the
two builds. Only edits that a one-minute corpus does not expose count."""

import json
import os
import queue
import random
import re
import shutil
import signal
import subprocess
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Iterator, Optional, Sequence

import common
import edits
import libfuzzer
import pairs
import sandbox
from pairs import Edited, Library

CORPUS_SECONDS = 60
LIBFUZZERS: dict[str, Sequence[str]] = {
    "libfuzzer": [], "libfuzzer-values": ["-use_value_profile=1"],
    "libfuzzer-focus": ["-use_value_profile=1", "-entropic=0", "-focus_function={}"]}


def corpus_of(library: Library, build: Path) -> Path:
    """What Pathsmith keeps in a minute on one core, but for any input that libFuzzer fails on."""
    corpus, out = library.home / "corpus", library.home / "corpus-out"
    if not corpus.exists():
        shutil.rmtree(out, ignore_errors=True)
        tool = build / "bin/pathsmith"
        common.output([tool, "run", "-t", f"{CORPUS_SECONDS}s", "-j", 1, "--seed", 1, "-o", out,
                       *library.subject.subject.source, "-i", library.subject.workplace() / "seeds",
                       "--", library.home / "old"], library.home)
        common.output([tool, "export", out, "--format", "corpus", corpus], library.home)
        if not library.agrees(library.home, sorted(corpus.iterdir())):
            for test in sorted(corpus.iterdir()):
                if not library.agrees(library.home, [test]):
                    test.unlink()
    return corpus


def draw(libraries: Sequence[Library], rules: Sequence[edits.Rule], name: str) -> Iterator[Edited]:
    """A library, then a place in its covered lines, then what that becomes; none of them twice."""
    chance = random.Random(name)
    places = {library: [site for file, lines in sorted(library.covered_lines(
        library.home / "corpus").items()) for site in edits.sites(
            file, (library.tree / file).read_text("latin-1"), lines, rules)]
        for library in libraries}
    for number in range(sum(map(len, places.values()))):
        library = chance.choice(libraries)
        site = places[library].pop(chance.randrange(len(places[library])))
        old = (library.tree / site.file).read_text("latin-1")
        new = site.apply(old, chance.choice(site.replacements))
        folder = library.home / f"{name}-{number:03}"
        (folder / site.file).parent.mkdir(parents=True, exist_ok=True)
        (folder / site.file).write_text(new, "latin-1")
        (folder / "diff").write_text(edits.diff(site.file, old, new), "latin-1")
        yield Edited(library, site.file, site.line, folder)


def fate(edited: Edited) -> str:
    """It is remembered, since this takes seconds."""
    record = edited.folder / "fate"
    if not record.exists():
        corpus = sorted((edited.library.home / "corpus").iterdir())
        record.write_text("invalid" if not edited.build_for_libfuzzer() else
                          "survives" if edited.library.agrees(edited.folder, corpus) else "killed")
    return record.read_text()


def survivors(drawn: Iterator[Edited], count: int, pool: ThreadPoolExecutor) -> list[Edited]:
    fates: list[tuple[Edited, str]] = []
    while sum(result == "survives" for _, result in fates) < count:
        some = [next(drawn) for _ in range(4)]
        fates += zip(some, pool.map(fate, some))
    kept = [edited for edited, result in fates if result == "survives"][:count]
    results = [result for _, result in fates][:[edited for edited, _ in fates].index(kept[-1])]
    print(f"{count} survive; the corpus killed {results.count('killed')}", flush=True)
    list(pool.map(Edited.build_ours, kept))
    return kept


def alarms(out: Path) -> list[Path]:
    """The inputs of the differences and of the new findings so far."""
    return [file.parent / "stdin" for file in out.glob("*/*/finding.json")
            if file.parts[-3] == "differences" or json.loads(file.read_text()).get("new")]


def run_ours(edited: Edited, build: Path, options: Sequence[str], core: int, seconds: int,
             out: Path) -> tuple[Optional[float], bool]:
    """When it was exposed, and whether there was an alarm that the judge did not bear out."""
    library = edited.library
    command: list[common.Word] = [
        "taskset", "-c", core, build / "bin/pathsmith", "run", "-t", f"{seconds}s", "-j", 1,
        "--seed", 2, *library.subject.subject.source, "-i", library.home / "corpus",
        "-o", out / "o", "--diff", "diff", "--against", library.home / "old", *options,
        "--", "./new"]
    start, seen = time.time(), set[Path]()
    with subprocess.Popen([str(word) for word in command], cwd=edited.folder,
                          stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as process:
        while True:
            has_ended = process.poll() is not None
            for test in set(alarms(out / "o")) - seen:
                seen.add(test)
                if edited.is_exposed_by(test):
                    process.send_signal(signal.SIGINT)
                    return test.stat().st_mtime - start, False
            if has_ended:
                break
            time.sleep(0.25)
        if process.returncode > 1:
            raise SystemExit(f"{edited.folder}: {process.communicate()[1].decode()}")
    return None, bool(seen)


def function_of(edited: Edited) -> str:
    above = (edited.folder / edited.file).read_text("latin-1").split("\n")[:edited.line]
    return str(["", *re.findall(r"^(?:\w[^;(=]*?)?(\w+) ?\(", "\n".join(above), re.M)][-1])


def run_libfuzzer(edited: Edited, options: Sequence[str], core: int, seconds: int,
                  out: Path) -> Optional[float]:
    """It goes on after a failure that the old library has too. A focus needs symbols, and a
    function that was not inlined; without one it does without."""
    library = edited.library
    symbols = common.output(["nm", "libnew.so"], edited.folder)
    if "-entropic=0" in options and f" {function_of(edited)}\n" not in symbols:
        options = LIBFUZZERS["libfuzzer-values"]
    shutil.copytree(library.home / "corpus", out / "corpus")
    variables = dict(pairs.VARIABLES, PATH=os.environ["PATH"])
    if "-entropic=0" in options:
        variables["ASAN_OPTIONS"] += ":symbolize=1"
    start = time.time()
    while (left := start + seconds - time.time()) > 0:
        command = ["taskset", "-c", core, *sandbox.confined([
            "timeout", str(left), library.home / "pair", *libfuzzer.OPTIONS, *pairs.LIMITS,
            *(option.format(function_of(edited)) for option in options),
            f"-seed={int(left * 1000)}",
            f"-max_len={library.subject.subject.max_bytes()}", f"-artifact_prefix={out}/found-",
            out / "corpus"], out)]
        subprocess.run([str(word) for word in command], cwd=edited.folder, capture_output=True,
                       env=variables)
        for test in out.glob("found-*"):
            judged = time.time()
            if edited.is_exposed_by(test):
                return judged - start
            test.unlink()
            start += time.time() - judged
    return None


def main() -> None:
    parser = common.parser(__doc__)
    parser.add_argument("--draw", default="final", help="a name that decides the random edits")
    parser.add_argument("--edits", type=int, default=40)
    parser.add_argument("--harmless", type=int, default=10)
    parser.add_argument("--seconds", type=int, default=20)
    parser.add_argument("--tools", default=f"pathsmith,{','.join(LIBFUZZERS)}",
                        help="pathsmith may be followed by options of its own, after spaces")
    parser.add_argument("--only", default="", help="a pattern that an edit's name must have")
    arguments = parser.parse_args()
    tools = arguments.tools.split(",")
    cores: queue.Queue[int] = queue.Queue()
    for core in os.sched_getaffinity(0):
        cores.put(core)

    def trial(edited: Edited, tool: str) -> tuple[Optional[float], bool]:
        core = cores.get()
        try:
            with tempfile.TemporaryDirectory() as out:
                if tool in LIBFUZZERS:
                    return run_libfuzzer(edited, LIBFUZZERS[tool], core, arguments.seconds,
                                         Path(out)), False
                return run_ours(edited, arguments.build, tool.split()[1:], core, arguments.seconds,
                                Path(out))
        finally:
            cores.put(core)

    def table(chosen: Sequence[Edited], names: Sequence[str]) -> None:
        chosen = [each for each in chosen if re.search(arguments.only, each.folder.name)]
        rows = [[pool.submit(trial, each, tool) for tool in names] for each in chosen]
        for each, row in zip(chosen, rows):
            cells = (f"{when:5.1f}" if when else "alarm" if alarm else "    -"
                     for when, alarm in (cell.result() for cell in row))
            print(*cells, each.folder.name, f"{each.library.name}/{each.file}:{each.line}",
                  flush=True)
        for column, tool in enumerate(names):
            results = [row[column].result() for row in rows]
            print(f"{tool}: {sum(when is not None for when, _ in results)} of {len(rows)} exposed, "
                  f"and {sum(alarm for _, alarm in results)} with only a false alarm", flush=True)

    with ThreadPoolExecutor(cores.qsize()) as pool:
        libraries = [Library(name, arguments.build) for name in pairs.SOURCES]
        list(pool.map(Library.prepare, libraries))
        list(pool.map(lambda library: corpus_of(library, arguments.build), libraries))
        if arguments.edits:
            table(survivors(draw(libraries, edits.FAULTS, arguments.draw), arguments.edits, pool),
                  tools)
        if arguments.harmless:
            table(survivors(draw(libraries, edits.HARMLESS, f"{arguments.draw}-harmless"),
                            arguments.harmless, pool), ["pathsmith"])


if __name__ == "__main__":
    main()
