#!/usr/bin/env python3
"""Fails if the files of src/, or its folders, depend on each other in a circle.

A .c file and its header are one node. A node depends on those that it includes, and on those
that define a function that its header declares and its code calls.
"""
import graphlib
import re
import sys
from collections import defaultdict
from pathlib import Path

Graph = dict[str, set[str]]

SOURCE = Path(__file__).resolve().parent.parent / "src"
COMMENT = re.compile(r"/\*.*?\*/", re.DOTALL)
INCLUDE = re.compile(r'^#include "(.+)\.h"', re.MULTILINE)
DEFINITION = re.compile(r"^(?!static\b)\w[^;{}()=#]*?\b([a-z_]\w*)\([^;{}]*\)\n\{", re.MULTILINE)
CALL = re.compile(r"\b([a-z_]\w*)\(")


def read_nodes() -> dict[str, str]:
    """The code of each node, without comments."""
    nodes: dict[str, str] = defaultdict(str)
    for path in sorted(SOURCE.rglob("*.[ch]")):
        nodes[str(path.relative_to(SOURCE).with_suffix(""))] += COMMENT.sub("", path.read_text())
    return nodes


def file_graph(nodes: dict[str, str]) -> Graph:
    homes = {name: node for node, code in nodes.items() for name in DEFINITION.findall(code)}
    graph: Graph = {}
    for node, code in nodes.items():
        called = {homes[name] for name in CALL.findall(code) if name in homes}
        graph[node] = (called | set(INCLUDE.findall(code))) - {node}
    return graph


def folder_graph(files: Graph, depth: int) -> Graph:
    def folder(node: str) -> str:
        return "/".join(node.split("/")[:-1][:depth]) + "/"
    graph: Graph = defaultdict(set)
    for node, used in files.items():
        graph[folder(node)] |= set(map(folder, used)) - {folder(node)}
    return graph
