"""Finds the arcs between some concepts, with their levels, in a table of mined statements.

Usage: mined_script.py TABLE LEAST_COUNT MOST_STEPS NAME...

It does less than ontobn: no signs, hidden causes, citations or breaking of cycles. 0 steps means any number.
"""

import sys

import networkx as nx
import pandas as pd


def main(path: str, least: str, steps: str, *names: str) -> None:
    table = pd.read_csv(path, usecols=["source", "target", "level", "count", "predicate"])
    table = table[(table["count"] >= int(least)) & (table["predicate"] == "CAUSES")]
    # Paths end at a selected concept, as those leaving it start from a twin.
    table["source"] = table["source"].mask(table["source"].isin(names), "from " + table["source"])
    arcs = {}
    for level in (1, 2, 3, 4):
        graph = nx.from_pandas_edgelist(table[table["level"] >= level], create_using=nx.DiGraph)
        for cause in names:
            if f"from {cause}" in graph:
                reached = nx.single_source_shortest_path_length(graph, f"from {cause}", int(steps) or None)
                arcs |= {(cause, effect): level for effect in names if effect in reached and effect != cause}
    for (cause, effect), level in arcs.items():
        print(cause, effect, level, sep=",")


if __name__ == "__main__":
    main(*sys.argv[1:])
