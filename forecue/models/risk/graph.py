"""A knowledge graph joined to the ICD hierarchy, and what lies near a code in it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from forecue.records.codes import counterparts, hierarchy
from forecue.records.histories import Triple

HOPS = 3
MOST_EDGES = 64  # of one node; a hub says little about any one of its neighbours
INVERSE = "inverse of "


class Graph:
    def __init__(self, triples: Sequence[Triple]) -> None:
        self.triples = sorted(set(triples))
        self._out: dict[str, list[Triple]] = defaultdict(list)
        self._in: dict[str, list[Triple]] = defaultdict(list)
        for head, relation, tail in self.triples:
            self._out[head].append(Triple(head, relation, tail))
            self._in[tail].append(Triple(tail, INVERSE + relation, head))
        self._edges: dict[str, list[Triple]] = {}

    def around(self, code: str) -> Iterator[tuple[int, Triple]]:
        """Yield the edges that first reach each node near a code, with their distance from it.

        The paper reads adjacent nodes alone. In a hierarchy that is one parent, which few codes
        share, so the walk goes on upwards.
        """
        same = [Triple(code, "same_as", other) for other in counterparts(code)]
        seen, edges = {code}, [*self._from(code), *same]
        for hop in range(1, HOPS + 1):
            reached: list[str] = []
            for edge in edges:
                if edge.tail not in seen and len(reached) < MOST_EDGES:
                    seen.add(edge.tail)
                    reached.append(edge.tail)
                    yield hop, edge
            edges = [edge for node in reached for edge in self._from(node) if _leads_on(edge)]

    def _from(self, node: str) -> list[Triple]:
        if node not in self._edges:
            parents = [edge for edge in hierarchy([node]) if edge.head == node]
            backwards = (e for e in self._in.get(node, ()) if e.relation != INVERSE + "is_a")
            self._edges[node] = [*parents, *self._out.get(node, ()), *backwards][:MOST_EDGES]
        return self._edges[node]


def _leads_on(edge: Triple) -> bool:
    """Against an edge lie a node's many siblings, unless it only names the node another way."""
    return not edge.relation.startswith(INVERSE) or edge.relation == INVERSE + "xref"
