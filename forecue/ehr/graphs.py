"""Knowledge graphs as tables of triples, and the names of their nodes."""

from functools import cache
from pathlib import Path

from forecue.errors import FileError
from forecue.records.codes import CodeError, canonical
from forecue.records.histories import Triple
from forecue.tables.headed import Roles
from forecue.tables.reading import cell_text, read_table

_TRIPLE = Roles(
    head="head subject source from h s headid subjectid sourceid headentity entity1 node1 child",
    relation="relation predicate rel r p relationship relationtype relationid edge edgetype type",
    tail="tail object target to t o tailid objectid targetid tailentity entity2 node2 parent",
)
_NAMED = Roles(id="id code node identifier curie", name="name label description title term text")


def read_triples(path: Path) -> list[Triple]:
    """Read ``head,relation,tail``, or three columns in that order with no header."""

    def score(row: list[str]) -> int:
        return 2 if len(_TRIPLE.places(row)) == 3 else len(row) == 3 and all(row)

    table = read_table(path, score, "a header such as 'head,relation,tail' is needed. Add one.")
    if len(places := _TRIPLE.places(table.header)) == 3:
        lines, cells = table.read_columns(places)
        rows = list(
            zip(lines, zip(*(cells[role] for role in Triple._fields), strict=True), strict=True)
        )
    else:
        rows = [
            (line, tuple(row)) for line, row in [(table.header_line, table.header), *table.below]
        ]
    node, triples = cache(lambda cell: _node(cell_text(cell))), set()
    for line, row in rows:
        if len(row) != 3 or not all(row):
            cause = "a triple needs a head, a relation and a tail. Complete the row, or delete it."
            raise FileError(path, cause, line=line)
        triples.add(Triple(node(row[0]), cell_text(row[1]).lower(), node(row[2])))
    heads, relations, tails = (set(column) for column in zip(*triples, strict=True))
    if len(places) < 3 and len(heads & relations) > len(heads & tails):
        cause = "the middle column holds nodes. Add a header, such as 'head,tail,relation'."
        raise FileError(path, cause, line=table.header_line)
    return sorted(triples)


def read_names(path: Path) -> dict[str, str]:
    """Read ``id,name``."""
    _, cells = _NAMED.read(path, "id", "name")
    pairs = zip(cells["id"], cells["name"], strict=True)
    return {_node(node): name for node, name in pairs if node and name}


def _node(name: str) -> str:
    """Spell a node as events spell it. Graphs also hold ranges and terms that are no code."""
    try:
        return canonical(name) if ":" in name or "." in name else name
    except CodeError:
        return name
