#!/usr/bin/env python3
"""Fails if files, or folders, depend on each other in a circle. Usage: circles.py FOLDER

A .c file and its header are one node. It depends on the nodes that it includes, and on those of
its room that define a function that its header declares.
"""
import graphlib
import re
import sys
from collections import defaultdict
from pathlib import Path

Graph = dict[Path, set[Path]]

# These rely on clang-format: only what is at file scope starts in the first column.
SIGNATURE = r"^(?!static\b)\w[^;{}=#\n]*?\b([a-z]\w*)\([^;{}]*\)"
DECLARATION = re.compile(SIGNATURE + ";", re.MULTILINE)
DEFINITION = re.compile(SIGNATURE + r"\n\{", re.MULTILINE)
ATTRIBUTE = re.compile(r"__attribute__\(\(.*?\)\)+\s*")
INCLUDE = re.compile(r'^#include "(.+)\.h"', re.MULTILINE)


def file_graph(root: Path) -> Graph:
    code: dict[Path, str] = defaultdict(str)
    for path in sorted(root.rglob("*.[ch]")):
        code[path.relative_to(root).with_suffix("")] += ATTRIBUTE.sub("", path.read_text())
    definers = {(node.parts[0], name): node
                for node, text in code.items() for name in DEFINITION.findall(text)}
    graph: Graph = {}
    for node, text in code.items():
        included = {Path(name) if "/" in name else node.parent / name
                    for name in INCLUDE.findall(text)}
        declared = {definers.get((node.parts[0], name), node) for name in DECLARATION.findall(text)}
        graph[node] = (included | declared) - {node}
    return graph


def folder_graph(files: Graph) -> Graph:
    """A room stands for its subfolders, which are parts of one library."""
    graph: Graph = defaultdict(set)
    for node, used in files.items():
        room = Path(node.parts[0])
        graph[room] |= {Path(other.parts[0]) for other in used} - {room}
    return graph


def main() -> None:
    files = file_graph(Path(sys.argv[1]))
    for graph in files, folder_graph(files):
        try:
            graphlib.TopologicalSorter(graph).prepare()
        except graphlib.CycleError as error:
            sys.exit("each of these uses the next: " + ", ".join(map(str, reversed(error.args[1]))))


if __name__ == "__main__":
    main()
