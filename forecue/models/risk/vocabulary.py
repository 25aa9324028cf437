"""The codes and graph nodes that a model has embeddings for, and histories written in them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from forecue.models.risk.graph import Graph
from forecue.records.codes import system_of
from forecue.records.histories import History, Triple
from forecue.records.icd import counterparts, prefixes

NONE = 0  # the row of no entity and of no relation
MAX_EVENTS = 512  # of a longer history, the latest are read


class CodeRows(NamedTuple):
    """A code as a model sees it. One too rare for a row of its own may still have neighbours."""

    row: int
    tails: tuple[int, ...]
    relations: tuple[int, ...]

    @property
    def known(self) -> bool:
        return self.row != NONE or bool(self.tails)


@dataclass(frozen=True, slots=True)
class Encoded:
    """The known events of one history."""

    places: NDArray[np.int64]  # [events] in the history
    rows: NDArray[np.int64]  # [events]
    tails: NDArray[np.int64]  # [events, width], filled with NONE
    relations: NDArray[np.int64]  # [events, width], filled with NONE
    before: NDArray[np.float64]  # [events] time to the index

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def gaps(self) -> NDArray[np.float64]:
        """The time since the event before. [events]"""
        return np.concatenate([self.before[:1], self.before[:-1]]) - self.before

    def latest(self, among: NDArray[np.bool_] | None = None) -> "Encoded":
        """Keep as many events as a model reads, of all or of those marked."""
        at = slice(-MAX_EVENTS, None) if among is None else among.nonzero()[0][-MAX_EVENTS:]
        return Encoded(
            self.places[at], self.rows[at], self.tails[at], self.relations[at], self.before[at]
        )


class Vocabulary:
    """Codes and graph nodes share one table of entities, as in the paper."""

    def __init__(
        self,
        codes: Sequence[str],
        nodes: Sequence[str],
        relations: Sequence[str],
        graph: Graph,
        width: int,
    ) -> None:
        self.codes, self.nodes, self.relations = codes, nodes, relations
        self.graph, self.width = graph, width
        self.entities = {name: row for row, name in enumerate(dict.fromkeys([*codes, *nodes]), 1)}
        self.systems = frozenset(map(system_of, codes))
        self._codes, self._nodes = frozenset(codes), frozenset(nodes)
        self._relations = {name: row for row, name in enumerate(relations, 1)}
        self._found: dict[str, CodeRows] = {}
        self._padded: dict[str, NDArray[np.int64]] = {}

    @classmethod
    def of(
        cls, histories: Sequence[History], graph: Sequence[Triple], least: int = 5, width: int = 8
    ) -> Self:
        """Keep what ``least`` patients have, and up to ``width`` neighbours a code (0 for none)."""
        patients = Counter(code for history in histories for code in set(history.codes))
        near = Graph(graph if width else ())
        around = {code: list(near.around(code)) for code in patients} if width else {}
        reach: Counter[str] = Counter()
        for code, edges in around.items():
            reach.update({edge.tail: patients[code] for _, edge in edges})
        nodes = {node for node, count in reach.items() if count >= least}
        relations = {_path(*e) for edges in around.values() for e in edges if e[1].tail in nodes}
        widest = max(
            (sum(e.tail in nodes for _, e in edges) for edges in around.values()), default=0
        )
        codes = sorted(code for code, count in patients.items() if count >= least)
        return cls(codes, sorted(nodes), sorted(relations), near, min(width, max(widest, 1)))

    def look_up(self, code: str) -> CodeRows:
        if code not in self._found:
            row = next((self.entities[c] for c in _stand_ins(code) if c in self._codes), NONE)
            edges = [
                (self.entities[edge.tail], self._relations[path])
                for hop, edge in (self.graph.around(code) if self.width else ())
                if edge.tail in self._nodes and (path := _path(hop, edge)) in self._relations
            ][: self.width]
            self._found[code] = CodeRows(
                row, tuple(e[0] for e in edges), tuple(e[1] for e in edges)
            )
        return self._found[code]

    def encode(self, history: History) -> Encoded:
        return self._encode_all(history).latest()

    def encode_without(self, history: History, codes: Sequence[str]) -> list[Encoded]:
        """Encode the history as it would be without each of these codes in turn."""
        whole = self._encode_all(history)
        own = np.array(history.codes, object)[whole.places]
        return [whole.latest(own != code) for code in codes]

    def _encode_all(self, history: History) -> Encoded:
        for code in set(history.codes) - self._padded.keys():
            row, tails, relations = self.look_up(code)
            filling = (NONE,) * (self.width - len(tails))
            self._padded[code] = np.array([row, *tails, *filling, *relations, *filling], np.int64)
        table = np.array([self._padded[code] for code in history.codes], np.int64)
        table = table.reshape(len(history), 1 + 2 * self.width)
        places = np.flatnonzero(table.any(axis=1))
        known, end = table[places], 1 + self.width
        before = np.array(history.before, np.float64)[places]
        return Encoded(places, known[:, 0], known[:, 1:end], known[:, end:], before)

    def triples(self) -> NDArray[np.int64]:
        """Return the edges from each code, as rows of head, relation and tail."""
        found = map(self.look_up, self.codes)
        edges = [(e.row, *edge) for e in found for edge in zip(e.relations, e.tails, strict=True)]
        return np.array(edges, np.int64).reshape(-1, 3)


def _path(hop: int, edge: Triple) -> str:
    return f"{hop} {edge.relation}"


def _stand_ins(code: str) -> Iterator[str]:
    """Yield a code, its equivalents in the other ICD, and then the wider codes of each."""
    yield code
    equivalents = (code, *counterparts(code))
    yield from equivalents[1:]
    for each in equivalents:
        yield from prefixes(each)
